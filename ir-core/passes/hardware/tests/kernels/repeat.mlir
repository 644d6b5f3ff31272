// A counted loop, and a loop whose condition reads memory.
func.func @main(%n: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %m = memref.alloca() : memref<9xi32>
  scf.for %i = %c0 to %c9 step %c1 {
    %v = arith.index_cast %i : index to i32
    memref.store %v, %m[%i] : memref<9xi32>
  }
  %r:2 = scf.while (%i = %c0) : (index) -> (index, i32) {
    %v = memref.load %m[%i] : memref<9xi32>
    %next = arith.addi %i, %c1 : index
    %goes_on = arith.cmpi sle, %v, %n : i32
    scf.condition(%goes_on) %next, %v : index, i32
  } do {
  ^bb0(%i: index, %v: i32):
    scf.yield %i : index
  }
  return %r#1 : i32
}
