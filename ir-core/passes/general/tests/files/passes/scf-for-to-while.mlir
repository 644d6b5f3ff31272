// ARGS: opt --scf-for-to-while
// REFERENCE: same
func.func @sum(%low: i32, %high: i32, %step: i32) -> i32 {
  %r = scf.for unsigned %i = %low to %high step %step iter_args(%s = %low) -> i32 : i32 {
    %t = arith.addi %s, %i : i32
    scf.yield %t : i32
  }
  return %r : i32
}
