// ARGS: opt --pass-pipeline=builtin.module(func.func(affine-loop-unroll))
// A loop with step zero passes the verifier and the trip count divides by it.
func.func @f(%buf: memref<8xi32>, %x: i32) {
  affine.for %n = 0 to 8 step 0 {
    affine.store %x, %buf[%n] : memref<8xi32>
  }
  return
}
