// ARGS: opt --symbol-dce --allow-unregistered-dialect
// REFERENCE: same
func.func private @dead() {
  call @only_from_dead() : () -> ()
  return
}
func.func private @only_from_dead() {
  call @dead() : () -> ()
  return
}
func.func private @called()
func.func private @in_an_attribute()
module @inner {
  func.func nested @named_from_outside()
  func.func private @dead()
}
func.func @main() attributes {x.refs = [{f = @in_an_attribute}, @inner::@named_from_outside]} {
  call @called() : () -> ()
  return
}
