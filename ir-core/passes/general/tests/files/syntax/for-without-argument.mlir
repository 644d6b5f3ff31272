// ARGS: opt --verify-diagnostics
func.func @f(%n: index) {
  // expected-error @below {{expected body to have an argument for the induction variable}}
  "scf.for"(%n, %n, %n) ({
    scf.yield
  }) : (index, index, index) -> ()
  return
}
