// ARGS: opt --canonicalize
// mlir-opt 22 folds each of these to something that computes another value.

// CHECK-LABEL: @masked_copy
// CHECK: vector.transfer_read
// CHECK: vector.transfer_write
func.func @masked_copy(%from: tensor<4xf32>, %to: tensor<4xf32>, %on: vector<4xi1>, %x: f32) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %from[%c0], %x, %on : tensor<4xf32>, vector<4xf32>
  %t = vector.transfer_write %v, %to[%c0] : vector<4xf32>, tensor<4xf32>
  return %t : tensor<4xf32>
}

// CHECK-LABEL: @scalable
// CHECK-NOT: in_bounds
// CHECK: vector.reduction
func.func @scalable(%b: memref<1xf32>, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %b[%c0], %x : memref<1xf32>, vector<[1]xf32>
  %sum = vector.reduction <add>, %v : vector<[1]xf32> into f32
  return %sum : f32
}

// CHECK-LABEL: @accumulator
// CHECK: arith.addi %arg1, %arg0
func.func @accumulator(%v: vector<2xi32>, %acc: vector<2xi32>) -> vector<2xi32> {
  %sum = vector.multi_reduction <add>, %v, %acc [] : vector<2xi32> to vector<2xi32>
  return %sum : vector<2xi32>
}
