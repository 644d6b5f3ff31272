// ARGS: opt --canonicalize
// REFERENCE: same

func.func @sizes_spread(%a: tensor<2x3xf32>, %b: tensor<?x5xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %0 = linalg.matmul ins(%a, %b : tensor<2x3xf32>, tensor<?x5xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

func.func @rearranged(%t: tensor<2x3xf32>, %u: tensor<3x2xf32>, %v: tensor<3xf32>, %w: tensor<2x4x3xf32>) -> (tensor<2x3xf32>, tensor<2x4x3xf32>) {
  %once = linalg.transpose ins(%t : tensor<2x3xf32>) outs(%u : tensor<3x2xf32>) permutation = [1, 0]
  %twice = linalg.transpose ins(%once : tensor<3x2xf32>) outs(%t : tensor<2x3xf32>) permutation = [1, 0]
  %rows = linalg.broadcast ins(%v : tensor<3xf32>) outs(%t : tensor<2x3xf32>) dimensions = [0]
  %block = linalg.broadcast ins(%rows : tensor<2x3xf32>) outs(%w : tensor<2x4x3xf32>) dimensions = [1]
  return %twice, %block : tensor<2x3xf32>, tensor<2x4x3xf32>
}

func.func @filled(%x: f32, %t: tensor<2x3xf32>, %i: index) -> (f32, tensor<6xf32>) {
  %filled = linalg.fill ins(%x : f32) outs(%t : tensor<2x3xf32>) -> tensor<2x3xf32>
  %element = tensor.extract %filled[%i, %i] : tensor<2x3xf32>
  %flat = tensor.collapse_shape %filled [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  return %element, %flat : f32, tensor<6xf32>
}

func.func @packed(%t: tensor<8xf32>, %tiles: tensor<2x4xf32>, %x: f32) -> tensor<8xf32> {
  %packed = linalg.pack %t padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<8xf32> -> tensor<2x4xf32>
  %plain = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [4] into %t : tensor<2x4xf32> -> tensor<8xf32>
  return %plain : tensor<8xf32>
}

func.func @idle(%none: memref<0xf32>, %m: memref<4xf32>, %x: f32) {
  linalg.fill ins(%x : f32) outs(%none : memref<0xf32>)
  linalg.copy ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  return
}
