// ARGS: opt --canonicalize
// REFERENCE: same

func.func @round_trips(%t: tensor<4xf32>, %m: memref<4xf32>) -> (tensor<4xf32>, memref<?xf32>, i1) {
  %false = arith.constant false
  %buffer = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  %same = bufferization.to_tensor %buffer : memref<4xf32> to tensor<4xf32>
  %tensor = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %back = bufferization.to_buffer %tensor : tensor<4xf32> to memref<4xf32>
  %vague = memref.cast %back : memref<4xf32> to memref<?xf32>
  %owned = bufferization.dealloc (%m : memref<4xf32>) if (%false) retain (%vague : memref<?xf32>)
  return %same, %vague, %owned : tensor<4xf32>, memref<?xf32>, i1
}

func.func @written_between(%t: tensor<f32>, %x: f32) -> tensor<f32> {
  %buffer = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  memref.store %x, %buffer[] : memref<f32>
  %changed = bufferization.to_tensor %buffer : memref<f32> to tensor<f32>
  return %changed : tensor<f32>
}
