// ARGS: opt --mlir-print-local-scope '--pass-pipeline=builtin.module(func.func(affine-loop-unroll{unroll-factor=-1}))'
// REFERENCE: same
func.func @f(%m: memref<?xf32>, %n: index, %x: f32) -> f32 {
  %r = affine.for %i = 0 to 7 iter_args(%sum = %x) -> f32 {
    %v = affine.load %m[%i] : memref<?xf32>
    %next = arith.addf %sum, %v : f32
    affine.yield %next : f32
  }
  affine.for %j = 0 to 2 {
    affine.for %i = affine_map<(d0) -> (d0)>(%j) to affine_map<(d0) -> (d0 + 4)>(%j) {
      affine.store %x, %m[%i] : memref<?xf32>
    }
    affine.for %i = 0 to affine_map<()[s0] -> (s0 * 3)>()[%n] {
      affine.store %x, %m[%i] : memref<?xf32>
    }
  }
  return %r : f32
}
