// ARGS: opt --lower-scf-to-calyx
func.call @f() : () -> ()
func.func @f() {
  return
}
