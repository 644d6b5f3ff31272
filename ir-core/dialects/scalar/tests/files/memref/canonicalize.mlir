// ARGS: opt --canonicalize
// REFERENCE: same

func.func @constant_sizes(%n: index) -> (memref<?x?xf32>, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %m = memref.alloc(%c5, %n) : memref<?x?xf32>
  %rows = memref.dim %m, %c0 : memref<?x?xf32>
  %columns = memref.dim %m, %c1 : memref<?x?xf32>
  return %m, %rows, %columns : memref<?x?xf32>, index, index
}

func.func @never_read(%x: f32, %m: memref<2xf32>) {
  %unread = memref.alloc() : memref<f32>
  memref.store %x, %unread[] : memref<f32>
  memref.dealloc %unread : memref<f32>
  memref.copy %m, %m : memref<2xf32> to memref<2xf32>
  return
}

func.func @subview_of_cast(%m: memref<6x8xf32>) -> memref<?xf32, strided<[?], offset: ?>> {
  %c2 = arith.constant 2 : index
  %vague = memref.cast %m : memref<6x8xf32> to memref<?x?xf32>
  %row = memref.subview %vague[%c2, 0] [1, %c2] [1, %c2] : memref<?x?xf32> to memref<?xf32, strided<[?], offset: ?>>
  return %row : memref<?xf32, strided<[?], offset: ?>>
}

func.func @put_together_again(%m: memref<?x8xf32>) -> memref<?x8xf32> {
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m : memref<?x8xf32> -> memref<f32>, index, index, index, index, index
  %same = memref.reinterpret_cast %base to offset: [0], sizes: [%sizes#0, 8], strides: [8, 1] : memref<f32> to memref<?x8xf32>
  return %same : memref<?x8xf32>
}

func.func @reshapes(%m: memref<2x3x4xf32>) -> (memref<6x4xf32>, memref<24xf32>, memref<2x3x4xf32>) {
  %flat = memref.collapse_shape %m [[0, 1, 2]] : memref<2x3x4xf32> into memref<24xf32>
  %rows = memref.expand_shape %flat [[0, 1]] output_shape [6, 4] : memref<24xf32> into memref<6x4xf32>
  %again = memref.collapse_shape %rows [[0, 1]] : memref<6x4xf32> into memref<24xf32>
  %once = memref.transpose %m (i, j, k) -> (j, k, i) : memref<2x3x4xf32> to memref<3x4x2xf32, strided<[4, 1, 12]>>
  %twice = memref.transpose %once (i, j, k) -> (k, i, j) : memref<3x4x2xf32, strided<[4, 1, 12]>> to memref<2x3x4xf32>
  return %rows, %again, %twice : memref<6x4xf32>, memref<24xf32>, memref<2x3x4xf32>
}

func.func private @use(memref<4xf32>)

func.func @scopes(%flag: i1, %m: memref<4xf32>, %x: f32, %i: index) {
  memref.alloca_scope {
    memref.store %x, %m[%i] : memref<4xf32>
  }
  scf.if %flag {
    memref.alloca_scope {
      %local = memref.alloca() : memref<4xf32>
      func.call @use(%local) : (memref<4xf32>) -> ()
    }
  }
  return
}
