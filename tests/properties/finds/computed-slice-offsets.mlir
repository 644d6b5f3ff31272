// ARGS: opt --canonicalize
// Without its padding a part starts later, which may be before or behind the whole.
func.func @outside(%part: tensor<2xi8>, %out: tensor<8xi8>, %x: i8) -> (tensor<8xi8>, tensor<8xi8>) {
  %before = arith.constant -4 : index
  %behind = arith.constant 40 : index
  %padded = tensor.pad %part low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : i8
  } : tensor<2xi8> to tensor<4xi8>
  %filled = linalg.fill ins(%x : i8) outs(%out : tensor<8xi8>) -> tensor<8xi8>
  %0 = tensor.insert_slice %padded into %filled[%before] [4] [1] : tensor<4xi8> into tensor<8xi8>
  %1 = tensor.insert_slice %padded into %filled[%behind] [4] [1] : tensor<4xi8> into tensor<8xi8>
  return %0, %1 : tensor<8xi8>, tensor<8xi8>
}
