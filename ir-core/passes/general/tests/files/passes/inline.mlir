// ARGS: opt --inline
// REFERENCE: same
func.func private @use(i32)
func.func private @left_dead(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
func.func private @never_called() {
  return
}
func.func @several_blocks(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^early, ^late
^early:
  return %x : i32
^late:
  call @use(%x) : (i32) -> ()
  %y = call @left_dead(%x) : (i32) -> i32
  return %y : i32
}
func.func private @recursive(%x: i32) -> i32 {
  %y = call @recursive(%x) : (i32) -> i32
  return %y : i32
}
func.func private @ping(%x: i32) {
  call @pong(%x) : (i32) -> ()
  return
}
func.func private @pong(%x: i32) {
  call @use(%x) : (i32) -> ()
  call @ping(%x) : (i32) -> ()
  return
}
func.func private @kept(%x: i32) attributes {no_inline} {
  call @use(%x) : (i32) -> ()
  return
}
func.func private @address_taken() {
  return
}
func.func @main(%c: i1, %x: i32) -> (i32, () -> ()) {
  %a = call @left_dead(%x) : (i32) -> i32
  %b = call @several_blocks(%c, %a) : (i1, i32) -> i32
  scf.if %c {
    %no_room = func.call @several_blocks(%c, %b) : (i1, i32) -> i32
  }
  %d = call @recursive(%b) : (i32) -> i32
  call @ping(%d) : (i32) -> ()
  call @kept(%d) : (i32) -> ()
  call @address_taken() : () -> ()
  %f = constant @address_taken : () -> ()
  return %d, %f : i32, () -> ()
}
