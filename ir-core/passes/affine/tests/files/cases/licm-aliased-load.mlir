// ARGS: opt --affine-loop-invariant-code-motion
// A load is hoisted although the loop writes the same memory through a cast.
func.func @main() -> i32 {
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %cell = memref.alloca() : memref<1xi32>
  %same = memref.cast %cell : memref<1xi32> to memref<?xi32>
  affine.store %one, %cell[0] : memref<1xi32>
  affine.for %n = 0 to 4 {
    %old = affine.load %cell[0] : memref<1xi32>
    %new = arith.muli %old, %three : i32
    affine.store %new, %same[0] : memref<?xi32>
  }
  %r = affine.load %cell[0] : memref<1xi32>
  return %r : i32
}
