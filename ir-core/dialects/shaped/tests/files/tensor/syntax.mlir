// ARGS: opt
// REFERENCE: same

func.func @all(%t: tensor<4x6xf32>, %x: f32, %i: index, %at: tensor<5x1xindex>, %shape: tensor<1xi32>) {
  %empty = tensor.empty(%i) : tensor<?x6xf32>
  %pair = tensor.from_elements %x, %x : tensor<2xf32>
  %none = tensor.from_elements : tensor<0xf32>
  %flat = tensor.splat %x[%i] : tensor<?xf32>
  %made = tensor.generate %i {
  ^bb0(%row: index, %column: index):
    tensor.yield %row : index
  } : tensor<?x2xindex>
  %any = tensor.cast %t : tensor<4x6xf32> to tensor<*xf32>
  %bits = tensor.bitcast %t : tensor<4x6xf32> to tensor<4x6xui32>
  %size = tensor.dim %any, %i : tensor<*xf32>
  %rank = tensor.rank %any : tensor<*xf32>
  %one = tensor.extract %t[%i, %i] : tensor<4x6xf32>
  %put = tensor.insert %x into %t[%i, %i] : tensor<4x6xf32>
  %part = tensor.extract_slice %t[%i, 0] [1, 2] [1, 3] : tensor<4x6xf32> to tensor<2xf32>
  %back = tensor.insert_slice %part into %t[0, %i] [2, 1] [1, 1] : tensor<2xf32> into tensor<4x6xf32>
  %rows = tensor.gather %t[%at] gather_dims([0]) : (tensor<4x6xf32>, tensor<5x1xindex>) -> tensor<5x6xf32>
  %spread = tensor.scatter %rows into %t[%at] scatter_dims([0]) unique : (tensor<5x6xf32>, tensor<4x6xf32>, tensor<5x1xindex>) -> tensor<4x6xf32>
  %both = tensor.concat dim(0) %t, %empty : (tensor<4x6xf32>, tensor<?x6xf32>) -> tensor<?x6xf32>
  %wide = tensor.pad %t nofold low[1, %i] high[2, 0] {
  ^bb0(%row: index, %column: index):
    tensor.yield %x : f32
  } : tensor<4x6xf32> to tensor<7x?xf32>
  %line = tensor.reshape %t(%shape) : (tensor<4x6xf32>, tensor<1xi32>) -> tensor<24xf32>
  %merged = tensor.collapse_shape %empty [[0, 1]] : tensor<?x6xf32> into tensor<?xf32>
  %split = tensor.expand_shape %merged [[0, 1]] output_shape [%i, 3] : tensor<?xf32> into tensor<?x3xf32>
  %shared = scf.forall (%k) in (4) shared_outs(%out = %t) -> tensor<4x6xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %pair into %out[%k, 0] [1, 2] [1, 1] : tensor<2xf32> into tensor<4x6xf32>
    }
  }
  return
}
