// ARGS: opt --convert-to-llvm --allow-unregistered-dialect --split-input-file
// REFERENCE: same
func.func @casts(%m: memref<?xf32>, %u: memref<*xf32>, %s: memref<?xf32, strided<[2]>>) {
  %0 = memref.cast %m : memref<?xf32> to memref<*xf32>
  %1 = memref.cast %u : memref<*xf32> to memref<2xf32>
  %2 = memref.memory_space_cast %m : memref<?xf32> to memref<?xf32, 1>
  memref.copy %m, %1 : memref<?xf32> to memref<2xf32>
  memref.copy %m, %s : memref<?xf32> to memref<?xf32, strided<[2]>>
  %3 = memref.memory_space_cast %u : memref<*xf32> to memref<*xf32, 1>
  return
}
func.func @views(%m: memref<?xi8>, %n: index, %shape: memref<2xindex>, %any: memref<?xindex>) {
  %0 = memref.view %m[%n][%n] : memref<?xi8> to memref<?x4xf32>
  %1 = memref.transpose %0 (i, j) -> (j, i) : memref<?x4xf32> to memref<4x?xf32, strided<[1, 4]>>
  %2 = memref.reinterpret_cast %m to offset: [%n], sizes: [2], strides: [%n] : memref<?xi8> to memref<2xi8, strided<[?], offset: ?>>
  %3 = memref.reshape %m(%shape) : (memref<?xi8>, memref<2xindex>) -> memref<2x3xi8>
  %4 = memref.reshape %m(%any) : (memref<?xi8>, memref<?xindex>) -> memref<*xi8>
  %5 = memref.subview %m[1] [2] [1] : memref<?xi8> to memref<2xi8, strided<[1], offset: 1>>
  return
}
