memref.global "private" constant @table : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>

func.func @sum(%values: memref<?xi32, strided<[?], offset: ?>>) -> i32 {
  %first = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %count = memref.dim %values, %first : memref<?xi32, strided<[?], offset: ?>>
  %total = affine.for %i = 0 to %count iter_args(%so_far = %zero) -> i32 {
    %rest = memref.subview %values[%i] [1] [1] : memref<?xi32, strided<[?], offset: ?>> to memref<i32, strided<[], offset: ?>>
    %value = memref.load %rest[] : memref<i32, strided<[], offset: ?>>
    %next = arith.addi %so_far, %value : i32
    affine.yield %next : i32
  }
  return %total : i32
}

// Adds up the last column, after its first entry has grown by 100.
func.func @main() -> i32 {
  %two = arith.constant 2 : index
  %grown = arith.constant 103 : i32
  %table = memref.get_global @table : memref<2x3xi32>
  %copy = memref.alloc() : memref<2x3xi32>
  memref.copy %table, %copy : memref<2x3xi32> to memref<2x3xi32>
  %flat = memref.collapse_shape %copy [[0, 1]] : memref<2x3xi32> into memref<6xi32>
  memref.store %grown, %flat[%two] : memref<6xi32>
  %column = memref.subview %copy[0, 2] [2, 1] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[3], offset: 2>>
  %any = memref.cast %column : memref<2xi32, strided<[3], offset: 2>> to memref<?xi32, strided<[?], offset: ?>>
  %total = call @sum(%any) : (memref<?xi32, strided<[?], offset: ?>>) -> i32
  memref.dealloc %copy : memref<2x3xi32>
  return %total : i32
}
