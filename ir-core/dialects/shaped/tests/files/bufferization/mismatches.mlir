// ARGS: opt --split-input-file --verify-diagnostics

func.func @f(%t: tensor<4xf32>, %m: memref<4xf32>, %flag: i1) {
  // expected-error @below {{shapes do not match}}
  %0 = bufferization.to_buffer %t : tensor<4xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %m: memref<4xf32>, %flag: i1) {
  // expected-error @below {{element types do not match}}
  %0 = bufferization.to_tensor %m : memref<4xf32> to tensor<4xi32>
  return
}
