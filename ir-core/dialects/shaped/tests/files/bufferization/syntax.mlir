// ARGS: opt
// REFERENCE: same

func.func @all(%t: tensor<?xf32> {bufferization.buffer_layout = affine_map<(i) -> (i)>}, %n: index, %flag: i1) {
  %fresh = bufferization.alloc_tensor(%n) size_hint=%n {memory_space = 1} : tensor<?xf32>
  %copied = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  %buffer = bufferization.to_buffer %t read_only : tensor<?xf32> to memref<?xf32>
  %clone = bufferization.clone %buffer : memref<?xf32> to memref<?xf32>
  %back = bufferization.to_tensor %clone restrict writable : memref<?xf32> to tensor<?xf32>
  %placed = bufferization.materialize_in_destination %t in %fresh : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %t in restrict writable %clone : (tensor<?xf32>, memref<?xf32>) -> ()
  %owned = bufferization.dealloc (%clone : memref<?xf32>) if (%flag) retain (%buffer : memref<?xf32>)
  bufferization.dealloc
  bufferization.dealloc_tensor %copied : tensor<?xf32>
  return
}
