// ARGS: opt
// REFERENCE: same

#same = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

func.func @all(%t: tensor<4x4xf32>, %v: tensor<4xf32>, %n: tensor<4x4xi8>, %tiles: tensor<2x2x2x2xf32>, %x: f32) {
  %sums = linalg.generic {doc = "row sums", indexing_maps = [#same, #row], iterator_types = ["parallel", "reduction"]}
      ins(%t : tensor<4x4xf32>) outs(%v : tensor<4xf32>) attrs = {tag} {
  ^bb0(%element: f32, %sum: f32):
    %column = linalg.index 1 : index
    %next = arith.addf %element, %sum : f32
    linalg.yield %next : f32
  } -> tensor<4xf32>
  %added = linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%t, %t : tensor<4x4xf32>, tensor<4x4xf32>) outs(%t : tensor<4x4xf32>)
  %same = linalg.map outs(%v : tensor<4xf32>) (%old: f32) {
    linalg.yield %x : f32
  }
  %less = linalg.reduce { arith.subf } ins(%t : tensor<4x4xf32>) outs(%v : tensor<4xf32>) dimensions = [0]
  %turned = linalg.transpose ins(%t : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) permutation = [1, 0]
  %spread = linalg.broadcast ins(%v : tensor<4xf32>) outs(%t : tensor<4x4xf32>) dimensions = [1]
  %product = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k)>, affine_map<(m, n, k) -> (m, n)>]
      {cast = #linalg.type_fn<cast_unsigned>} ins(%n, %v : tensor<4x4xi8>, tensor<4xf32>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  %summed = linalg.contract indexing_maps = [#same, #same, #row] ins(%t, %t : tensor<4x4xf32>, tensor<4x4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  %larger = linalg.elementwise kind=#linalg.elementwise_kind<max_signed> indexing_maps = [#row, #same, #same]
      ins(%v, %t : tensor<4xf32>, tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  %soft = linalg.softmax dimension(1) ins(%t : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  %packed = linalg.pack %t padding_value(%x : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %tiles : tensor<4x4xf32> -> tensor<2x2x2x2xf32>
  %plain = linalg.unpack %tiles inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %t : tensor<2x2x2x2xf32> -> tensor<4x4xf32>
  return
}

func.func @winograd(%filter: tensor<2x3x3x5xf32>, %image: tensor<1x4x4x5xf32>, %a: tensor<4x4x5x2xf32>, %b: tensor<4x4x1x1x1x5xf32>, %c: tensor<1x2x2x5xf32>) {
  %0 = linalg.winograd_filter_transform fmr(F_2_3) ins(%filter : tensor<2x3x3x5xf32>) outs(%a : tensor<4x4x5x2xf32>) -> tensor<4x4x5x2xf32>
  %1 = linalg.winograd_input_transform fmr(F_2_3) ins(%image : tensor<1x4x4x5xf32>) outs(%b : tensor<4x4x1x1x1x5xf32>) -> tensor<4x4x1x1x1x5xf32>
  %2 = linalg.winograd_output_transform fmr(F_2_3) ins(%1 : tensor<4x4x1x1x1x5xf32>) outs(%c : tensor<1x2x2x5xf32>) -> tensor<1x2x2x5xf32>
  return
}
