// ARGS: opt --affine-loop-unroll=unroll-factor=2

// The distance between the bounds does not fit an index, so the loop stays as it is.
// CHECK: affine.for %{{.*}} = -5000000000000000000 to 5000000000000000000 step 1500000000000000000 {
// CHECK-NOT: affine.for
func.func @distant(%m: memref<i8>, %x: i8) {
  affine.for %i = -5000000000000000000 to 5000000000000000000 step 1500000000000000000 {
    affine.store %x, %m[] : memref<i8>
  }
  return
}
