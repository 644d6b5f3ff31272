// ARGS: opt --allow-unregistered-dialect
// A header's name is not given out again inside its op, and a new name does not run into the next word.
func.func @f() {
  %0 = arith.constant 1 : index
  my.repeat %i = %0times {
    affine.for %j = 0 to 8 {
      my.show %i, %j
    }
  }
  return
}
