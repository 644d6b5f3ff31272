// ARGS: opt --expand-strided-metadata
// An offset or size that turns out negative stays a value, and a view whose type has such an offset stays.
func.func @values(%m: memref<4x4xi8>) -> memref<?xi8, strided<[1], offset: ?>> {
  %back = arith.constant -1 : index
  %row = memref.subview %m[%back, 0] [1, %back] [1, 1] : memref<4x4xi8> to memref<?xi8, strided<[1], offset: ?>>
  return %row : memref<?xi8, strided<[1], offset: ?>>
}

func.func @typed(%m: memref<4xi8, strided<[-1]>>) -> memref<2xi8, strided<[-1], offset: -2>> {
  %end = memref.subview %m[2] [2] [1] : memref<4xi8, strided<[-1]>> to memref<2xi8, strided<[-1], offset: -2>>
  return %end : memref<2xi8, strided<[-1], offset: -2>>
}
