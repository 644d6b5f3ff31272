module {
  func.func @sample(%m: memref<8xi32>, %n: index, %x: i32) -> i32 {
    %one = arith.constant 1 : index
    %sum = scf.for %i = %one to %n step %one iter_args(%old = %x) -> i32 {
      %less = arith.cmpi slt, %old, %x : i32
      %new = scf.if %less -> i32 {
        %next = arith.addi %old, %x : i32
        scf.yield %next : i32
      } else {
        %next = memref.load %m[%i] : memref<8xi32>
        scf.yield %next : i32
      }
      scf.yield %new : i32
    }
    affine.for %i = 0 to 7 {
      %next = affine.load %m[%i + 1] : memref<8xi32>
      affine.store %next, %m[%i] : memref<8xi32>
    }
    %result = call @sample(%m, %n, %sum) : (memref<8xi32>, index, i32) -> i32
    return %result : i32
  }
}
