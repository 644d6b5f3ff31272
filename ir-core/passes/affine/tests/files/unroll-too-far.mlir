// ARGS: opt --affine-loop-unroll=unroll-factor=-1 --verify-diagnostics
func.func @f(%m: memref<?xf32>, %x: f32) {
  // expected-error @below {{unrolling leaves at most 2000000 ops}}
  affine.for %i = 0 to 4000000000000 {
    affine.store %x, %m[%i] : memref<?xf32>
  }
  return
}
