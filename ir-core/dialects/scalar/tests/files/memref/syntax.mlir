// ARGS: opt
// REFERENCE: same

memref.global "private" constant @table : memref<2xi32> = dense<[3, 4]> {alignment = 16 : i64}
memref.global @scratch : memref<4xf32> = uninitialized
memref.global @outside : memref<f64>

func.func @memory(%n: index, %x: f32) -> f32 {
  %heap = memref.alloc(%n) {alignment = 64} : memref<?x4xf32>
  %laid = memref.alloc()[%n] : memref<4xf32, strided<[1], offset: ?>>
  %stack = memref.alloca() : memref<8xf32>
  %grown = memref.realloc %stack(%n) : memref<8xf32> to memref<?xf32>
  %table = memref.get_global @table : memref<2xi32>
  memref.store %x, %heap[%n, %n] {nontemporal = true} : memref<?x4xf32>
  memref.prefetch %stack[%n], write, locality<2>, data : memref<8xf32>
  memref.copy %stack, %grown : memref<8xf32> to memref<?xf32>
  %old = memref.atomic_rmw addf %x, %stack[%n] : (f32, memref<8xf32>) -> f32
  %new = memref.generic_atomic_rmw %stack[%n] : memref<8xf32> {
  ^bb0(%current: f32):
    %twice = arith.addf %current, %current : f32
    memref.atomic_yield %twice : f32
  }
  %read = memref.alloca_scope -> f32 {
    %element = memref.load %stack[%n] : memref<8xf32>
    memref.alloca_scope.return %element : f32
  }
  memref.alloca_scope {
  }
  memref.dma_start %heap[%n, %n], %stack[%n], %n, %table[%n], %n, %n : memref<?x4xf32>, memref<8xf32>, memref<2xi32>
  memref.dma_wait %table[%n], %n : memref<2xi32>
  memref.dealloc %heap : memref<?x4xf32>
  return %read : f32
}

func.func @views(%m: memref<6x8xf32>, %bytes: memref<64xi8>, %shape: memref<1xindex>, %i: index) {
  %any = memref.cast %m : memref<6x8xf32> to memref<*xf32>
  %rank = memref.rank %any : memref<*xf32>
  %size = memref.dim %any, %i : memref<*xf32>
  %far = memref.memory_space_cast %m : memref<6x8xf32> to memref<6x8xf32, 2>
  %row = memref.subview %m[%i, 2] [1, 3] [1, 2] : memref<6x8xf32> to memref<3xf32, strided<[2], offset: ?>>
  %again = memref.reinterpret_cast %m to offset: [4], sizes: [%i], strides: [2] : memref<6x8xf32> to memref<?xf32, strided<[2], offset: 4>>
  %typed = memref.view %bytes[%i][%i] : memref<64xi8> to memref<?x2xf32>
  %turned = memref.transpose %m (i, j) -> (j, i) : memref<6x8xf32> to memref<8x6xf32, strided<[1, 8]>>
  %flat = memref.reshape %m(%shape) : (memref<6x8xf32>, memref<1xindex>) -> memref<48xf32>
  %merged = memref.collapse_shape %m [[0, 1]] : memref<6x8xf32> into memref<48xf32>
  %split = memref.expand_shape %turned [[0, 1], [2]] output_shape [2, 4, 6] : memref<8x6xf32, strided<[1, 8]>> into memref<2x4x6xf32, strided<[4, 1, 8]>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m : memref<6x8xf32> -> memref<f32>, index, index, index, index, index
  %address = memref.extract_aligned_pointer_as_index %m : memref<6x8xf32> -> index
  %aligned = memref.assume_alignment %m, 32 : memref<6x8xf32>
  %apart:2 = memref.distinct_objects %m, %bytes : memref<6x8xf32>, memref<64xi8>
  return
}
