// ARGS: opt --split-input-file --verify-diagnostics
// REFERENCE: same

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'linalg.generic' op expected the number of indexing_map (2) to be equal to the number of input/output operands (1)}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%m : memref<4x6xf32>) {
  ^bb0(%e: f32):
    linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'linalg.generic' op expected operand #0 rank (2) to match the result rank of indexing_map (1)}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "parallel"]} outs(%m : memref<4x6xf32>) {
  ^bb0(%e: f32):
    linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'linalg.generic' op invalid indexing maps are non-invertible: ((d0, d1) -> (d0, d0 + d1))}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, i + j)>], iterator_types = ["parallel", "parallel"]} outs(%m : memref<4x6xf32>) {
  ^bb0(%e: f32):
    linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'linalg.generic' op unexpected symbols in indexing_map #0}}
  linalg.generic {indexing_maps = [affine_map<(i, j)[s] -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%m : memref<4x6xf32>) {
  ^bb0(%e: f32):
    linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'linalg.generic' op expected indexing_map #0 to have 1 dim(s) to match the number of loops}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel"]} outs(%m : memref<4x6xf32>) {
  ^bb0(%e: f32):
    linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{custom op 'linalg.generic' unexpected iterator_type (window)}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["window"]} outs(%m : memref<4x6xf32>) {
  ^bb0(%e: f32):
    linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'linalg.generic' op expected type of bb argument #0 ('i32') to match element or self type of the corresponding operand ('f32')}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%m : memref<4x6xf32>) {
  ^bb0(%e: i32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%m : memref<4x6xf32>) {
  ^bb0(%e: f32):
    // expected-error @below {{'linalg.yield' op expected number of yield values (2) to match the number of inits / outs operands of the enclosing LinalgOp (1)}}
    linalg.yield %e, %e : f32, f32
  }
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%m : memref<4x6xf32>) {
  ^bb0(%e: i32):
    // expected-error @below {{'linalg.yield' op type of yield operand 1 ('i32') doesn't match the element type of the enclosing linalg.generic op ('f32')}}
    linalg.yield %e : i32
  }
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%m : memref<4x6xf32>) {
  ^bb0(%e: f32):
    // expected-error @below {{'linalg.index' op expected dim (2) to be lower than the number of loops (2) of the enclosing LinalgOp}}
    %k = linalg.index 2 : index
    linalg.yield %e : f32
  }
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'linalg.index' op expected parent op with LinalgOp interface}}
  %0 = linalg.index 0 : index
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'linalg.matmul' op inferred input/output operand #1 has shape's dimension #0 to be 6, but found 4}}
  linalg.matmul ins(%m, %m : memref<4x6xf32>, memref<4x6xf32>) outs(%m : memref<4x6xf32>)
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  linalg.matmul ins(%m : memref<4x6xf32>) outs(%m : memref<4x6xf32>)
  // expected-error @below {{custom op 'linalg.matmul' [parseNamedStructuredOpRegion] ods-gen generated region expects 3 args, got 2}}
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'linalg.matmul' op Invalid broadcast requested, should be (d2).}}
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%m, %m : memref<4x6xf32>, memref<4x6xf32>) outs(%m : memref<4x6xf32>)
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'indexing_maps' do not specify a contracting dimension}}
  linalg.contract indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>] ins(%m, %m : memref<4x6xf32>, memref<4x6xf32>) outs(%m : memref<4x6xf32>)
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'linalg.copy' op expected to have pure tensor or buffer semantics}}
  linalg.copy ins(%t : tensor<4x6xf32>) outs(%m : memref<4x6xf32>)
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'linalg.copy' op expected the number of tensor results (0) to be equal to the number of output tensors (1)}}
  linalg.copy ins(%t : tensor<4x6xf32>) outs(%t : tensor<4x6xf32>)
  return
}

// -----

func.func @f(%x: f64, %m: memref<4x6xf32>) {
  // expected-error @below {{'linalg.fill' op expected fill value type ('f64') to match output element type ('f32')}}
  linalg.fill ins(%x : f64) outs(%m : memref<4x6xf32>)
  return
}

// -----

func.func @f(%m: memref<2xi32>) {
  // expected-error @below {{custom op 'linalg.exp' unsupported non numeric type}}
  linalg.exp ins(%m : memref<2xi32>) outs(%m : memref<2xi32>)
  return
}

// -----

func.func @f(%m: memref<2xi1>) {
  // expected-error @below {{custom op 'linalg.sub' unsupported operation: sub with bools}}
  linalg.sub ins(%m, %m : memref<2xi1>, memref<2xi1>) outs(%m : memref<2xi1>)
  return
}

// -----

func.func @f(%a: memref<4xf32>, %k: memref<3xf32>) {
  // expected-error @below {{'linalg.conv_1d' op inferred input/output operand #0 has shape's dimension #0 to be greater than or equal to 6, but found 4}}
  linalg.conv_1d ins(%a, %k : memref<4xf32>, memref<3xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'linalg.map' op expected shape of input (4) to match shape of output (4, 6)}}
  %0 = linalg.map { math.exp } ins(%v : tensor<4xf32>) outs(%t : tensor<4x6xf32>)
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'linalg.reduce' op init dimensions [4] doesn't match input dimensions after reduction [6]}}
  %0 = linalg.reduce { arith.addf } ins(%t : tensor<4x6xf32>) outs(%v : tensor<4xf32>) dimensions = [0]
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'linalg.transpose' op dim(result, 0) = 4 doesn't match dim(input, permutation[0]) = 6}}
  %0 = linalg.transpose ins(%t : tensor<4x6xf32>) outs(%t : tensor<4x6xf32>) permutation = [1, 0]
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'linalg.broadcast' op input dim 0 should match init dim 1. input: 4, init: 6}}
  %0 = linalg.broadcast ins(%v : tensor<4xf32>) outs(%t : tensor<4x6xf32>) dimensions = [0]
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'linalg.softmax' op incorrect dimension specified}}
  %0 = linalg.softmax dimension(2) ins(%t : tensor<4x6xf32>) outs(%t : tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32, %p: tensor<4x2x4xf32>) {
  // expected-error @below {{'linalg.pack' op invalid tile factor or output size provided. Only full tiles are supported when padding_value is not set}}
  %0 = linalg.pack %t inner_dims_pos = [1] inner_tiles = [4] into %p : tensor<4x6xf32> -> tensor<4x2x4xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %x: f32, %p: tensor<4x2x4xf32>) {
  // expected-error @below {{expected 'tensor<1x6x4xf32>' for the packed domain value, got 'tensor<4x2x4xf32>'}}
  %0 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %t : tensor<4x2x4xf32> -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%f: tensor<2x3x3x5xf32>) {
  // expected-error @below {{'linalg.winograd_filter_transform' op expect filter height either equals to r or 1}}
  %0 = linalg.winograd_filter_transform fmr(F_2_5) ins(%f : tensor<2x3x3x5xf32>) outs(%f : tensor<2x3x3x5xf32>) -> tensor<2x3x3x5xf32>
  return
}
