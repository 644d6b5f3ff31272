// ARGS: opt --affine-scalrep
// A load in a loop is replaced by an earlier load, although the loop overwrites the element.
func.func @double_thrice(%m: memref<4xi32>, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = affine.load %m[symbol(%n)] : memref<4xi32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%seen = %first) -> (i32) {
    %v = affine.load %m[symbol(%n)] : memref<4xi32>
    %twice = arith.addi %v, %v : i32
    affine.store %twice, %m[symbol(%n)] : memref<4xi32>
    scf.yield %twice : i32
  }
  return %last : i32
}
func.func @main() -> i32 {
  %m = memref.alloca() : memref<4xi32>
  %one = arith.constant 1 : i32
  %n = arith.constant 3 : index
  affine.store %one, %m[3] : memref<4xi32>
  %r = call @double_thrice(%m, %n) : (memref<4xi32>, index) -> i32
  return %r : i32
}
