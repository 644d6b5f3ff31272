// ARGS: opt --canonicalize
// REFERENCE: same

func.func @elements(%x: f32, %i: index) -> (i32, i32, f32, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %sparse = arith.constant sparse<[[1, 0]], [9]> : tensor<2x2xi32>
  %three = tensor.extract %table[%c1, %c0] : tensor<2x2xi32>
  %nine = tensor.extract %sparse[%c1, %c0] : tensor<2x2xi32>
  %pair = tensor.from_elements %x, %x : tensor<2xf32>
  %second = tensor.extract %pair[%c1] : tensor<2xf32>
  %squares = tensor.generate {
  ^bb0(%j: index):
    %square = arith.muli %j, %j : index
    tensor.yield %square : index
  } : tensor<8xindex>
  %square = tensor.extract %squares[%i] : tensor<8xindex>
  return %three, %nine, %second, %square : i32, i32, f32, index
}

func.func @sizes(%n: index) -> (tensor<?x?xf32>, index) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %empty = tensor.empty(%c3, %n) : tensor<?x?xf32>
  %columns = tensor.dim %empty, %c1 : tensor<?x?xf32>
  return %empty, %columns : tensor<?x?xf32>, index
}

func.func @slices(%t: tensor<8xf32>, %part: tensor<2xf32>, %i: index) -> (tensor<2xf32>, tensor<8xf32>, tensor<?xf32>) {
  %c3 = arith.constant 3 : index
  %put = tensor.insert_slice %part into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %taken = tensor.extract_slice %put[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %own = tensor.extract_slice %t[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %same = tensor.insert_slice %own into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %vague = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %three = tensor.extract_slice %vague[%c3] [%c3] [1] : tensor<?xf32> to tensor<?xf32>
  return %taken, %same, %three : tensor<2xf32>, tensor<8xf32>, tensor<?xf32>
}

// The middle cast checks a size that neither end knows.
func.func @casts(%t: tensor<?x?xf32>) -> tensor<?x4xf32> {
  %checked = tensor.cast %t : tensor<?x?xf32> to tensor<3x?xf32>
  %other = tensor.cast %checked : tensor<3x?xf32> to tensor<?x4xf32>
  return %other : tensor<?x4xf32>
}

func.func @paddings(%t: tensor<4xf32>, %x: f32) -> tensor<?xf32> {
  %c2 = arith.constant 2 : index
  %once = tensor.pad %t low[1] high[%c2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  %twice = tensor.pad %once low[3] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %twice : tensor<?xf32>
}

func.func @joins(%a: tensor<2x?xf32>, %b: tensor<3x5xf32>) -> tensor<?x?xf32> {
  %0 = tensor.concat dim(0) %a, %b : (tensor<2x?xf32>, tensor<3x5xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}
