// ARGS: opt --affine-loop-invariant-code-motion

// CHECK-LABEL: @runs
// CHECK: affine.load
// CHECK-NEXT: arith.divsi
// CHECK-NEXT: affine.store
// CHECK-NEXT: affine.for
// CHECK-NEXT: }
func.func @runs(%a: memref<?xi32>, %x: i32) {
  %own = memref.alloca() : memref<i32>
  affine.for %i = 0 to 4 {
    %v = affine.load %a[0] : memref<?xi32>
    %q = arith.divsi %v, %x : i32
    affine.store %q, %own[] : memref<i32>
  }
  return
}

// Only what cannot go wrong leaves a loop that may not run.
// CHECK-LABEL: @may_not_run
// CHECK-NEXT: affine.load %arg1
// CHECK-NEXT: arith.addi
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.load %arg0
// CHECK-NEXT: arith.divsi
func.func @may_not_run(%a: memref<?xi32>, %b: memref<4xi32>, %x: i32, %n: index) {
  affine.for %i = 0 to %n {
    %v = affine.load %a[0] : memref<?xi32>
    %w = affine.load %b[3] : memref<4xi32>
    %sum = arith.addi %w, %x : i32
    %q = arith.divsi %sum, %x : i32
  }
  return
}

// CHECK-LABEL: @arguments_may_alias
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.load
func.func @arguments_may_alias(%a: memref<4xi32>, %b: memref<4xi32>) {
  affine.for %i = 0 to 4 {
    %v = affine.load %a[0] : memref<4xi32>
    %twice = arith.addi %v, %v : i32
    affine.store %twice, %b[%i] : memref<4xi32>
  }
  return
}

// A buffer that is freed, also through a view, is not read ahead of a loop that may not run.
// CHECK-LABEL: @freed
// CHECK: affine.for
// CHECK-NEXT: affine.load
// CHECK-NEXT: affine.load
func.func @freed(%given: memref<4xi32>, %n: index) {
  %own = memref.alloc() : memref<4xi32>
  %view = memref.cast %own : memref<4xi32> to memref<?xi32>
  memref.dealloc %view : memref<?xi32>
  memref.dealloc %given : memref<4xi32>
  affine.for %i = 0 to %n {
    %v = affine.load %own[0] : memref<4xi32>
    %w = affine.load %given[0] : memref<4xi32>
  }
  return
}
