// ARGS: opt --convert-linalg-to-parallel-loops
// REFERENCE: same

func.func @matmul(%a: memref<?x8xf32>, %b: memref<8x4xf32>, %c: memref<?x4xf32>) {
  linalg.matmul ins(%a, %b : memref<?x8xf32>, memref<8x4xf32>) outs(%c : memref<?x4xf32>)
  return
}

func.func @window(%image: memref<1x9x1xi32>, %window: memref<3xi32>, %out: memref<1x4x1xi32>) {
  linalg.pooling_nwc_max {strides = dense<2> : tensor<1xi64>} ins(%image, %window : memref<1x9x1xi32>, memref<3xi32>) outs(%out : memref<1x4x1xi32>)
  return
}

func.func @counting(%first: index, %out: memref<5xindex>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> ()>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%first : index) outs(%out : memref<5xindex>) {
  ^bb0(%start: index, %old: index):
    %i = linalg.index 0 : index
    %new = arith.addi %start, %i : index
    linalg.yield %new : index
  }
  return
}

func.func @tensors_stay(%x: f32, %t: tensor<2xf32>) -> tensor<2xf32> {
  %0 = linalg.fill ins(%x : f32) outs(%t : tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
