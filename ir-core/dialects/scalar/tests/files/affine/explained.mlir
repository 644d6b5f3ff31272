// ARGS: opt
func.func @bound_from_a_counter(%m: memref<?xf32>) {
  affine.for %i = 0 to 3 {
    %square = arith.muli %i, %i : index
    affine.for %j = 0 to %square {}
  }
  return
}
