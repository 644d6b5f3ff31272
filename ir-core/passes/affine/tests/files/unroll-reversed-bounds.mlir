// ARGS: opt --affine-loop-unroll --mlir-print-local-scope
// For %n = -1 the cleanup loop must not run from -4 to -1.
// CHECK: affine.for %{{.*}} = max affine_map<()[s0] -> (0, (s0 floordiv 4) * 4)>()[%arg1] to %arg1 {
func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to %n {
    affine.store %x, %m[%i] : memref<?xf32>
  }
  return
}
