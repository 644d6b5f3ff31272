// ARGS: opt --loop-invariant-code-motion
// REFERENCE: same
func.func @nest(%n: index, %x: i32, %y: i32, %m: memref<?xi32>) {
  scf.for %i = %n to %n step %n {
    scf.parallel (%j) = (%n) to (%n) step (%n) {
      %outermost = arith.muli %x, %y : i32
      %row = arith.index_cast %i : index to i32
      %middle = arith.addi %row, %outermost : i32
      %may_trap = arith.divsi %x, %y : i32
      %reads = memref.load %m[%n] : memref<?xi32>
      %a = arith.addi %middle, %may_trap : i32
      %b = arith.addi %a, %reads : i32
      memref.store %b, %m[%j] : memref<?xi32>
    }
  }
  return
}
