// ARGS: opt --mlir-print-op-generic
// REFERENCE: same
#tile = affine_map<(i)[n] -> (i + 32, n)>
func.func @every_op(%m: memref<?x8xf32>, %tag: memref<1xi32>, %n: index, %k: index, %x: f32) -> (f32, index) {
  %sum = affine.for %i = max affine_map<(i) -> (i, 2)>(%n) to min #tile(%k)[%n] step 2 iter_args(%acc = %x) -> f32 {
    affine.dma_start %m[%i, 1], %m[2 + %i, symbol(%n)], %tag[0], %n, %k, %k : memref<?x8xf32>, memref<?x8xf32>, memref<1xi32>
    affine.dma_wait %tag[0], %n : memref<1xi32>
    affine.prefetch %m[%i, %i - %i floordiv 3 * 3], write, locality<2>, instr : memref<?x8xf32>
    %v = affine.vector_load %m[%i, 0] {note} : memref<?x8xf32>, vector<4xf32>
    affine.vector_store %v, %m[-%i + symbol(%k), 4] : memref<?x8xf32>, vector<4xf32>
    %y = affine.if affine_set<(i)[n] : (i <= 7, n == 1)>(%i)[%n] -> f32 {
      %z = affine.load %m[(%i * 4 + 1) ceildiv 3, 0] : memref<?x8xf32>
      affine.yield %z : f32
    } else {
      affine.store %acc, %m[0, 0] : memref<?x8xf32>
      affine.yield %acc : f32
    }
    affine.yield %y : f32
  } {note}
  %all = affine.parallel (%i, %j) = (0, max(%n, symbol(%k))) to (min(%k + symbol(%n), 3), 8) step (2, 1) reduce ("addf") -> f32 {
    affine.yield %sum : f32
  }
  %parts:2 = affine.delinearize_index %n into (%k, 4) : index, index
  %flat = affine.linearize_index [%parts#1, %parts#0] by (4) : index
  %twice = affine.apply affine_map<(i) -> (i + i)>(%flat)
  %most = affine.max #tile(%twice)[%k]
  return %all, %most : f32, index
}
