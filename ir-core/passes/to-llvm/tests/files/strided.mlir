// ARGS: opt --expand-strided-metadata --split-input-file
// REFERENCE: same
func.func @subview(%m: memref<?x8x?xf32>, %i: index, %n: index) -> memref<?x2xf32, strided<[?, ?], offset: ?>> {
  %0 = memref.subview %m[%i, 1, 2] [%n, 1, 2] [1, 1, %n] : memref<?x8x?xf32> to memref<?x2xf32, strided<[?, ?], offset: ?>>
  return %0 : memref<?x2xf32, strided<[?, ?], offset: ?>>
}
func.func @expand(%m: memref<?x?xf32>, %a: index, %b: index) -> memref<?x4x2x?x3xf32> {
  %0 = memref.expand_shape %m [[0, 1], [2, 3, 4]] output_shape [%a, 4, 2, %b, 3] : memref<?x?xf32> into memref<?x4x2x?x3xf32>
  return %0 : memref<?x4x2x?x3xf32>
}
func.func @collapse(%m: memref<?x4x2x?x3xf32>) -> memref<?x?xf32> {
  %0 = memref.collapse_shape %m [[0, 1], [2, 3, 4]] : memref<?x4x2x?x3xf32> into memref<?x?xf32>
  return %0 : memref<?x?xf32>
}
memref.global @g : memref<2x3xf32>
func.func @sources(%n: index, %m: memref<4xf32>, %c: memref<4xf32, 1>) -> (memref<f32>, index, index, index, index, index, index, index, memref<f32>, index) {
  %0 = memref.alloc(%n) : memref<2x?xf32>
  %1:6 = memref.extract_strided_metadata %0 : memref<2x?xf32> -> memref<f32>, index, index, index, index, index
  %2 = memref.get_global @g : memref<2x3xf32>
  %3:6 = memref.extract_strided_metadata %2 : memref<2x3xf32> -> memref<f32>, index, index, index, index, index
  %4 = memref.cast %m : memref<4xf32> to memref<?xf32, strided<[?], offset: ?>>
  %5:4 = memref.extract_strided_metadata %4 : memref<?xf32, strided<[?], offset: ?>> -> memref<f32>, index, index, index
  %6 = memref.extract_aligned_pointer_as_index %4 : memref<?xf32, strided<[?], offset: ?>> -> index
  %7 = memref.memory_space_cast %c : memref<4xf32, 1> to memref<4xf32>
  %8:4 = memref.extract_strided_metadata %7 : memref<4xf32> -> memref<f32>, index, index, index
  %9:2 = memref.extract_strided_metadata %3#0 : memref<f32> -> memref<f32>, index
  return %1#0, %1#3, %1#4, %3#4, %5#1, %5#2, %6, %9#1, %8#0, %8#2 : memref<f32>, index, index, index, index, index, index, index, memref<f32>, index
}
