// ARGS: opt --affine-scalrep --allow-unregistered-dialect

// The loop writes only odd elements.
// CHECK-LABEL: @past_a_disjoint_loop
// CHECK-NOT: affine.load
// CHECK: return %arg1
func.func @past_a_disjoint_loop(%m: memref<16xi32>, %x: i32, %y: i32) -> i32 {
  affine.store %x, %m[4] : memref<16xi32>
  affine.for %i = 1 to 16 step 2 {
    affine.store %y, %m[%i] : memref<16xi32>
  }
  %v = affine.load %m[4] : memref<16xi32>
  return %v : i32
}

// CHECK-LABEL: @arguments_may_alias
// CHECK: affine.load
func.func @arguments_may_alias(%a: memref<4xi32>, %b: memref<4xi32>, %x: i32, %y: i32) -> i32 {
  affine.store %x, %a[0] : memref<4xi32>
  affine.store %y, %b[1] : memref<4xi32>
  %v = affine.load %a[0] : memref<4xi32>
  return %v : i32
}

// An unknown op reaches only the buffer that has been given away.
// CHECK-LABEL: @unknown_op
// CHECK-NEXT: %[[SHARED:.*]] = memref.alloc
// CHECK-NEXT: "keep"
// CHECK-NEXT: affine.store
// CHECK-NEXT: "work"
// CHECK-NEXT: %[[V:.*]] = affine.load %[[SHARED]]
// CHECK-NEXT: return %arg0, %[[V]]
func.func @unknown_op(%x: i32) -> (i32, i32) {
  %own = memref.alloc() : memref<i32>
  %shared = memref.alloc() : memref<i32>
  "keep"(%shared) : (memref<i32>) -> ()
  affine.store %x, %own[] : memref<i32>
  affine.store %x, %shared[] : memref<i32>
  "work"() : () -> ()
  %a = affine.load %own[] : memref<i32>
  %b = affine.load %shared[] : memref<i32>
  memref.dealloc %own : memref<i32>
  return %a, %b : i32, i32
}

// CHECK-LABEL: @overwritten
// CHECK-NEXT: affine.load %arg0[1]
// CHECK-NEXT: affine.store {{.*}}[0]
// CHECK-NEXT: affine.vector_load
// CHECK-NEXT: affine.store {{.*}}[0]
func.func @overwritten(%m: memref<4xi32>, %x: i32) -> vector<2xi32> {
  affine.store %x, %m[0] : memref<4xi32>
  %other = affine.load %m[1] : memref<4xi32>
  affine.store %other, %m[0] : memref<4xi32>
  %both = affine.vector_load %m[0] : memref<4xi32>, vector<2xi32>
  affine.store %x, %m[0] : memref<4xi32>
  return %both : vector<2xi32>
}

// The forwarded induction variable may not stay in the place of a symbol.
// CHECK-LABEL: @forwarded_counter
// CHECK-NEXT: affine.for %[[I:.*]] = 0
// CHECK-NEXT: affine.apply #{{.*}}(%[[I]])
// CHECK-NEXT: "use"
// CHECK-NEXT: arith.constant 9
func.func @forwarded_counter() {
  %cell = memref.alloca() : memref<index>
  affine.for %i = 0 to 4 {
    affine.store %i, %cell[] : memref<index>
    %v = affine.load %cell[] : memref<index>
    %next = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%v]
    "use"(%next) : (index) -> ()
    %divided = affine.apply affine_map<()[s0] -> (9 mod s0)>()[%v]
  }
  return
}
