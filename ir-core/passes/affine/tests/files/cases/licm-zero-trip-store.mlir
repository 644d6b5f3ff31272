// ARGS: opt --affine-loop-invariant-code-motion
// A store is hoisted out of a loop that never runs.
func.func @main() -> i32 {
  %kept = arith.constant 11 : i32
  %never = arith.constant 22 : i32
  %cell = memref.alloca() : memref<i32>
  affine.store %kept, %cell[] : memref<i32>
  affine.for %n = 6 to 6 {
    affine.store %never, %cell[] : memref<i32>
  }
  %r = affine.load %cell[] : memref<i32>
  return %r : i32
}
