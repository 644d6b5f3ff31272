// ARGS: opt --canonicalize --allow-unregistered-dialect

// A dialect may define elements of its own.
// CHECK: memref.global @foreign
memref.global @foreign : memref<2xf32> = #toy.weights<1>

// Each iteration reads the buffer of the one before, so they cannot be one buffer.
// CHECK-LABEL: @carried
// CHECK: } do {
// CHECK: memref.alloca()
func.func @carried(%first: memref<i1>, %go: i1, %enter: i1) {
  scf.if %enter {
    memref.alloca_scope {
      %last = scf.while (%old = %first) : (memref<i1>) -> memref<i1> {
        %more = memref.load %old[] : memref<i1>
        scf.condition(%more) %old : memref<i1>
      } do {
      ^bb0(%old: memref<i1>):
        %new = memref.alloca() : memref<i1>
        "toy.step"(%old, %new) : (memref<i1>, memref<i1>) -> ()
        scf.yield %new : memref<i1>
      }
    }
  }
  return
}

// CHECK-LABEL: @threads
// CHECK: scf.forall
// CHECK-NEXT: memref.alloca()
func.func @threads(%enter: i1) {
  scf.if %enter {
    memref.alloca_scope {
      %shared = memref.alloca() : memref<i1>
      scf.forall (%thread) in (4) {
        %own = memref.alloca() : memref<i1>
        "toy.step"(%shared, %own) : (memref<i1>, memref<i1>) -> ()
      }
    }
  }
  return
}
