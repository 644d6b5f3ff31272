// ARGS: run - "[[1, 2, 3], [4, 5, 6]]"
memref.global "private" constant @bytes : memref<4xi8> = dense<[9, 1, 1, 9]>

func.func @main(%m: memref<2x3xi32>)
    -> (memref<3x2xi32, strided<[1, 3]>>, memref<2xi32, strided<[3], offset: 1>>, memref<3x2xi32>, index, memref<1xi16>, i32, memref<3xi32>) {
  %c1 = arith.constant 1 : index
  %ten = arith.constant 10 : i32
  // The atomic update below shows through every view.
  // CHECK: {{\[\[}}1, 4], [2, 15], [3, 6]]
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<2x3xi32> to memref<3x2xi32, strided<[1, 3]>>
  // CHECK-NEXT: [2, 15]
  %1 = memref.subview %m[0, 1] [2, 1] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[3], offset: 1>>
  // CHECK-NEXT: {{\[\[}}1, 2], [3, 4], [15, 6]]
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x3xi32> into memref<6xi32>
  %2 = memref.expand_shape %flat [[0, 1]] output_shape [3, 2] : memref<6xi32> into memref<3x2xi32>
  // CHECK-NEXT: 3
  %base, %offset, %size, %3 = memref.extract_strided_metadata %1 : memref<2xi32, strided<[3], offset: 1>> -> memref<i32>, index, index, index
  // CHECK-NEXT: [257]
  %bytes = memref.get_global @bytes : memref<4xi8>
  %4 = memref.view %bytes[%c1][] : memref<4xi8> to memref<1xi16>
  // CHECK-NEXT: 5
  %5 = memref.atomic_rmw addi %ten, %m[%c1, %c1] : (i32, memref<2x3xi32>) -> i32
  // CHECK-NEXT: [2, 15, poison]
  %copy = memref.alloc() : memref<2xi32>
  memref.copy %1, %copy : memref<2xi32, strided<[3], offset: 1>> to memref<2xi32>
  %6 = memref.realloc %copy : memref<2xi32> to memref<3xi32>
  return %0, %1, %2, %3, %4, %5, %6
    : memref<3x2xi32, strided<[1, 3]>>, memref<2xi32, strided<[3], offset: 1>>, memref<3x2xi32>, index, memref<1xi16>, i32, memref<3xi32>
}
