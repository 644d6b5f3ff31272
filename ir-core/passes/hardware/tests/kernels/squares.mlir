func.func @main(%n: i32, %m: memref<8xi32>) -> i32 {
  %zero = arith.constant 0 : i32
  %trips = arith.index_cast %n : i32 to index
  %sum = affine.for %i = 0 to %trips iter_args(%s = %zero) -> i32 {
    %x = affine.load %m[%i] : memref<8xi32>
    %square = arith.muli %x, %x : i32
    %next = arith.addi %s, %square : i32
    affine.yield %next : i32
  }
  return %sum : i32
}
