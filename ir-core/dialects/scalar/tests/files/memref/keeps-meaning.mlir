// ARGS: opt --canonicalize

// Only the branch keeps the index inside the shape, so the load may not move up to the reshape.
func.func @guarded_dim(%m: memref<*xf32>, %shape: memref<?xindex>, %i: index, %exists: i1) -> index {
  %reshaped = memref.reshape %m(%shape) : (memref<*xf32>, memref<?xindex>) -> memref<*xf32>
  %size = scf.if %exists -> index {
    %dim = memref.dim %reshaped, %i : memref<*xf32>
    scf.yield %dim : index
  } else {
    scf.yield %i : index
  }
  return %size : index
}

// The type does not say that the new stride is the old one.
func.func @new_stride(%m: memref<4xf32, strided<[?]>>, %stride: index) -> memref<4xf32, strided<[?]>> {
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [%stride] : memref<4xf32, strided<[?]>> to memref<4xf32, strided<[?]>>
  return %0 : memref<4xf32, strided<[?]>>
}
