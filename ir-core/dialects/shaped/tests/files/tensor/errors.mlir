// ARGS: opt --split-input-file --verify-diagnostics
// REFERENCE: same

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{'tensor.empty' op incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = tensor.empty() : tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{custom op 'tensor.from_elements' number of operands and types do not match: got 1 operands and 3 types}}
  %0 = tensor.from_elements %x : tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{custom op 'tensor.from_elements' 'result' must be statically shaped tensor of any type values, but got 'tensor<?xf32>'}}
  %0 = tensor.from_elements %x : tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{'tensor.generate' op body must be terminated with a `yield` operation of the tensor element type}}
  %0 = tensor.generate {
  ^bb0(%j: index):
    tensor.yield %j : index
  } : tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{'tensor.cast' op operand type 'tensor<4x6xf32>' and result type 'tensor<?x5xf32>' are cast incompatible}}
  %0 = tensor.cast %t : tensor<4x6xf32> to tensor<?x5xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{'tensor.bitcast' op operand type 'tensor<4x6xf32>' and result type 'tensor<4x6xi16>' are cast incompatible}}
  %0 = tensor.bitcast %t : tensor<4x6xf32> to tensor<4x6xi16>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{'tensor.extract' op incorrect number of indices for extract_element}}
  %0 = tensor.extract %t[%i] : tensor<4x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{'tensor.insert' op incorrect number of indices}}
  %0 = tensor.insert %x into %t[%i] : tensor<4x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{expected type to be 'tensor<2x2xf32>' or a rank-reduced version. (size mismatch)}}
  %0 = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : tensor<4x6xf32> to tensor<2x3xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{offset 0 is out-of-bounds: 4 >= 4}}
  %0 = tensor.extract_slice %t[4, 0] [1, 2] [1, 1] : tensor<4x6xf32> to tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{slice along dimension 1 runs out-of-bounds: 6 >= 6}}
  %0 = tensor.insert_slice %t into %t[0, 1] [4, 6] [1, 1] : tensor<4x6xf32> into tensor<4x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{expected InParallelOpInterface parent, got:}}
  tensor.parallel_insert_slice %t into %t[0, 0] [4, 6] [1, 1] : tensor<4x6xf32> into tensor<4x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32, %at: tensor<5x1xindex>) {
  // expected-error @below {{'tensor.gather' op gather_dims value must be smaller than source rank}}
  %0 = tensor.gather %t[%at] gather_dims([2]) : (tensor<4x6xf32>, tensor<5x1xindex>) -> tensor<5x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32, %at: tensor<5x1xindex>) {
  // expected-error @below {{'tensor.gather' op result type mismatch: expected 'tensor<5x4x1xf32>' or its rank-reduced variant 'tensor<5x4xf32>' (got: 'tensor<5x6xf32>')}}
  %0 = tensor.gather %t[%at] gather_dims([1]) : (tensor<4x6xf32>, tensor<5x1xindex>) -> tensor<5x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32, %at: tensor<4x1xindex>) {
  // expected-error @below {{'tensor.scatter' op requires 'unique' attribute to be set}}
  %0 = tensor.scatter %t into %t[%at] scatter_dims([0]) : (tensor<4x6xf32>, tensor<4x6xf32>, tensor<4x1xindex>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{'tensor.concat' op result type 'tensor<8x6xf32>'does not match inferred shape 'tensor<4x12xf32>' static sizes}}
  %0 = tensor.concat dim(1) %t, %t : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<8x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{specified type 'tensor<4x6xf32>' does not match the inferred type 'tensor<5x6xf32>'}}
  %0 = tensor.pad %t low[1, 0] high[0, 0] {
  ^bb0(%j: index, %k: index):
    tensor.yield %x : f32
  } : tensor<4x6xf32> to tensor<4x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{expected the block to have 2 arguments}}
  %0 = tensor.pad %t low[1, 0] high[0, 0] {
  ^bb0(%j: index):
    tensor.yield %x : f32
  } : tensor<4x6xf32> to tensor<5x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32, %s: tensor<1xi32>) {
  // expected-error @below {{'tensor.reshape' op source and destination tensor should have the same number of elements}}
  %0 = tensor.reshape %t(%s) : (tensor<4x6xf32>, tensor<1xi32>) -> tensor<25xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{'tensor.collapse_shape' op expected reassociation map #0 to be valid and contiguous.}}
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<4x6xf32> into tensor<24xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{'tensor.collapse_shape' op expected dimension 0 of collapsed type to be static value of 24}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<4x6xf32> into tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {
  // expected-error @below {{'tensor.expand_shape' op expected number of static shape dims to be equal to the output rank (3) but found 2 inputs instead}}
  %0 = tensor.expand_shape %t [[0], [1, 2]] output_shape [4, 6] : tensor<4x6xf32> into tensor<4x2x3xf32>
  return
}
