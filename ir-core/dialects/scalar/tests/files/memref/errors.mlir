// ARGS: opt --split-input-file --verify-diagnostics
// REFERENCE: same

func.func @f(%i: index) {
  // expected-error @below {{'memref.alloc' op incorrect number of dynamic sizes, has 1, expected 0}}
  %0 = memref.alloc(%i) : memref<4xf32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{'memref.alloca' op symbol operand count does not equal memref symbol count: expected 2, got 0}}
  %0 = memref.alloca() : memref<4xf32, strided<[?], offset: ?>>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{custom op 'memref.alloc' 'memref.alloc' op attribute 'alignment' failed to satisfy constraint: 64-bit signless integer attribute whose value is positive and whose value is a power of two > 0}}
  %0 = memref.alloc() {alignment = 12} : memref<4xf32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{custom op 'memref.alloc' invalid kind of type specified: expected builtin.memref, but found 'tensor<4xf32>'}}
  %0 = memref.alloc() : tensor<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{missing dimension operand for result type 'memref<?xf32>'}}
  %0 = memref.realloc %m : memref<4xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{different element types specified for source memref type 'memref<4xf32>' and result memref type 'memref<8xi32>'}}
  %0 = memref.realloc %m : memref<4xf32> to memref<8xi32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{'memref.load' op incorrect number of indices for load, expected 2 but got 1}}
  %0 = memref.load %m[%i] : memref<6x8xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index, %x: f32) {
  // expected-error @below {{'memref.store' op store index operand count not equal to memref rank}}
  memref.store %x, %m[] : memref<6x8xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{custom op 'memref.prefetch' rw specifier has to be 'read' or 'write'}}
  memref.prefetch %m[%i, %i], fetch, locality<1>, data : memref<6x8xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index, %x: f32) {
  // expected-error @below {{'memref.atomic_rmw' op with kind 'addi' expects an integer type}}
  %0 = memref.atomic_rmw addi %x, %m[%i, %i] : (f32, memref<6x8xf32>) -> f32
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  %0 = memref.generic_atomic_rmw %m[%i, %i] : memref<6x8xf32> {
  ^bb0(%old: f32):
    // expected-error @below {{body of 'memref.generic_atomic_rmw' should contain only operations with no side effects}}
    %1 = memref.load %m[%i, %i] : memref<6x8xf32>
    memref.atomic_yield %1 : f32
  }
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{'memref.dma_start' op expected source indices to be of index type}}
  memref.dma_start %m[%i], %m[%i, %i], %i, %m[%i, %i] : memref<6x8xf32>, memref<6x8xf32>, memref<6x8xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{'memref.dma_wait' op expected tagIndices to have the same number of elements as the tagMemRef rank, expected 2, but got 1}}
  memref.dma_wait %m[%i], %i : memref<6x8xf32>
  return
}

// -----

// expected-error @below {{custom op 'memref.global' type should be static shaped memref, but got 'memref<?xf32>'}}
memref.global @g : memref<?xf32>

// -----

func.func @f(%i: index) {
  // expected-error @below {{'memref.get_global' op 'absent' does not reference a valid global memref}}
  %0 = memref.get_global @absent : memref<2xf32>
  return
}

// -----

memref.global @g : memref<3xf32>
// expected-error @below {{'memref.get_global' op result type 'memref<2xf32>' does not match type 'memref<3xf32>' of the global memref @g}}
%0 = memref.get_global @g : memref<2xf32>

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{'memref.cast' op operand type 'memref<6x8xf32>' and result type 'memref<?x9xf32>' are cast incompatible}}
  %0 = memref.cast %m : memref<6x8xf32> to memref<?x9xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{'memref.cast' op operand type 'memref<6x8xf32>' and result type 'memref<6x8xf32, strided<[9, 1]>>' are cast incompatible}}
  %0 = memref.cast %m : memref<6x8xf32> to memref<6x8xf32, strided<[9, 1]>>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{'memref.memory_space_cast' op operand type 'memref<6x8xf32>' and result type 'memref<?x8xf32, 1>' are cast incompatible}}
  %0 = memref.memory_space_cast %m : memref<6x8xf32> to memref<?x8xf32, 1>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{'memref.assume_alignment' op alignment must be power of 2}}
  %0 = memref.assume_alignment %m, 24 : memref<6x8xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{expected 2 offset values, got 1}}
  %0 = memref.subview %m[0] [2] [1] : memref<6x8xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{expected result type to be 'memref<2x8xf32, strided<[8, 1], offset: 8>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<2x8xf32>'}}
  %0 = memref.subview %m[1, 0] [2, 8] [1, 1] : memref<6x8xf32> to memref<2x8xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{expected result type to be 'memref<2x8xf32, strided<[8, 1]>>' or a rank-reduced version. (mismatch of result sizes), but got 'memref<8xf32>'}}
  %0 = memref.subview %m[0, 0] [2, 8] [1, 1] : memref<6x8xf32> to memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{slice along dimension 0 runs out-of-bounds: 6 >= 6}}
  %0 = memref.subview %m[0, 0] [4, 8] [2, 1] : memref<6x8xf32> to memref<4x8xf32, strided<[16, 1]>>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{expected offsets to be non-negative, but got -1}}
  %0 = memref.subview %m[-1, 0] [2, 8] [1, 1] : memref<6x8xf32> to memref<2x8xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{expected result type with size = dynamic instead of 5 in dim = 0}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [%i], strides: [1] : memref<6x8xf32> to memref<5xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{expected result type with offset = 3 instead of 0}}
  %0 = memref.reinterpret_cast %m to offset: [3], sizes: [5], strides: [1] : memref<6x8xf32> to memref<5xf32>
  return
}

// -----

func.func @f(%b: memref<64xi8>, %i: index) {
  // expected-error @below {{'memref.view' op incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = memref.view %b[%i][] : memref<64xi8> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{'memref.transpose' op result type 'memref<8x6xf32>' is not equivalent to the canonical transposed input type 'memref<8x6xf32, affine_map<(d0, d1) -> (d0 + d1 * 8)>>'}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<6x8xf32> to memref<8x6xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index, %s: memref<2xindex>) {
  // expected-error @below {{'memref.reshape' op length of shape operand differs from the result's memref rank}}
  %0 = memref.reshape %m(%s) : (memref<6x8xf32>, memref<2xindex>) -> memref<48xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{'memref.collapse_shape' op collapsed dim size (47) must equal reassociation group size (48)}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<6x8xf32> into memref<47xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32, strided<[9, 1]>>) {
  // expected-error @below {{'memref.collapse_shape' op invalid source layout map or collapsing non-contiguous dims}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<6x8xf32, strided<[9, 1]>> into memref<48xf32, strided<[1]>>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{'memref.expand_shape' op reassociation indices must be contiguous}}
  %0 = memref.expand_shape %m [[0, 2], [1]] output_shape [2, 8, 3] : memref<6x8xf32> into memref<2x8x3xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{'memref.expand_shape' op invalid output shape provided at pos 0}}
  %0 = memref.expand_shape %m [[0, 1], [2]] output_shape [3, 2, 8] : memref<6x8xf32> into memref<2x3x8xf32>
  return
}
