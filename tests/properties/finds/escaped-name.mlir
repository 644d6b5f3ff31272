// ARGS: opt --lower-scf-to-calyx
// The escape of the first character starts with a digit, and a number can have no suffix.
func.func @main(%x: i32 {calyx.port_name = "%x"}) -> i32 {
  return %x : i32
}
