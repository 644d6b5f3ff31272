// ARGS: opt
// The smallest bound, and sparse indices that are all the same number.
func.func @f() attributes {a = sparse<[[1, 1], [1, 1]], [2, 3]> : tensor<2x2xi8>, b = sparse<[[1, 1]], [2]> : tensor<2x2xi8>} {
  affine.for %i = -9223372036854775808 to 0 {
  }
  return
}
