// ARGS: opt --affine-scalrep
// One value is both operands of an affine.if, around a load that follows two equal stores.
// CHECK-LABEL: func.func @repeated_operand
// CHECK-NOT: memref.alloc
// CHECK-NOT: affine.store
// CHECK: affine.if
// CHECK-NEXT: }
// CHECK-NEXT: %[[KEPT:.*]] = memref.alloc() : memref<6xi8>
// CHECK-NEXT: return %[[KEPT]]
func.func @repeated_operand() -> memref<6xi8> {
  %at = arith.constant 2 : index
  %scratch = memref.alloc() : memref<6xi8>
  %nine = arith.constant 9 : i8
  affine.store %nine, %scratch[%at] : memref<6xi8>
  affine.store %nine, %scratch[%at] : memref<6xi8>
  affine.if affine_set<(d0, d1) : ((d0 + 3) mod 4 >= 0, d0 * -4 >= 0)>(%at, %at) {
    %unused = affine.load %scratch[%at] : memref<6xi8>
  }
  %kept = memref.alloc() : memref<6xi8>
  return %kept : memref<6xi8>
}
