// ARGS: opt --canonicalize
// REFERENCE: same
func.func private @use(i32)
func.func private @flag(i1)
func.func @indirect_call_and_true_assert(%x: i32) {
  %true = arith.constant true
  cf.assert %true, "never shown"
  %f = constant @use : (i32) -> ()
  call_indirect %f(%x) : (i32) -> ()
  return
}
func.func @jumps_to_one_block(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^left(%x : i32), ^right
^left(%a: i32):
  cf.br ^done(%a : i32)
^right:
  cf.br ^done(%y : i32)
^done(%r: i32):
  return %r : i32
}
func.func @condition_is_known(%c: i1, %x: i32) {
  cf.cond_br %c, ^yes, ^no
^yes:
  call @flag(%c) : (i1) -> ()
  cf.cond_br %c, ^work, ^no
^work:
  call @use(%x) : (i32) -> ()
  return
^no:
  return
}
func.func @unreachable(%c: i1) {
  cf.cond_br %c, ^never, ^done
^never:
  ub.unreachable
^done:
  return
}
func.func @dead_cycle_of_arguments(%c: i1, %x: i32) {
  cf.br ^a(%x : i32)
^a(%p: i32):
  call @use(%x) : (i32) -> ()
  cf.cond_br %c, ^b(%p : i32), ^a(%p : i32)
^b(%q: i32):
  %next = arith.addi %q, %q : i32
  call @use(%x) : (i32) -> ()
  cf.br ^a(%next : i32)
}
func.func @cycle_of_jumps(%c: i1) {
  cf.cond_br %c, ^a, ^b
^a:
  cf.br ^b
^b:
  cf.br ^a
}
func.func @switches(%x: i32, %y: i32) -> i32 {
  cf.switch %x : i32, [default: ^rest, 1: ^one, 2: ^rest]
^one:
  call @use(%x) : (i32) -> ()
  cf.switch %x : i32, [default: ^done(%x : i32), 1: ^done(%y : i32)]
^rest:
  call @use(%y) : (i32) -> ()
  cf.switch %x : i32, [default: ^done(%x : i32), 1: ^done(%y : i32), 3: ^done(%y : i32)]
^done(%r: i32):
  return %r : i32
}
