// ARGS: opt --sccp
// REFERENCE: same
func.func private @always_three(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
func.func @public_stays_general(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
func.func @through_calls() -> (i32, i32) {
  %three = arith.constant 3 : i32
  %a = call @always_three(%three) : (i32) -> i32
  %b = call @public_stays_general(%a) : (i32) -> i32
  return %a, %b : i32, i32
}
func.func @through_a_cycle(%more: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^head(%one : i32)
^head(%x: i32):
  %same = arith.cmpi eq, %x, %one : i32
  cf.cond_br %same, ^latch(%x : i32), ^never
^never:
  %two = arith.addi %x, %x : i32
  cf.br ^latch(%two : i32)
^latch(%y: i32):
  cf.cond_br %more, ^head(%y : i32), ^done
^done:
  return %y : i32
}
func.func @through_regions(%n: index, %x: i32) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %true = arith.constant true
  %r:2 = scf.for %i = %n to %n step %n iter_args(%same = %one, %grows = %one) -> (i32, i32) {
    %a = scf.if %true -> i32 {
      %square = arith.muli %same, %same : i32
      scf.yield %square : i32
    } else {
      scf.yield %x : i32
    }
    %b = arith.addi %grows, %a : i32
    scf.yield %a, %b : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}
