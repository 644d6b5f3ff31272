// ARGS: opt --canonicalize --allow-unregistered-dialect

// The body cannot be inlined, and the pass must still end.
// CHECK-LABEL: @no_dimensions
// CHECK: scf.forall () in ()
func.func @no_dimensions() {
  scf.forall () in () {
    "toy.step"() : () -> ()
    scf.forall.in_parallel {
      "toy.combine"() : () -> ()
    }
  }
  return
}
