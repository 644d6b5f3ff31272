// An scf.if result passed twice to scf.condition reaches the loop body as its else value.
func.func @main() -> i32 {
  %start = arith.constant 3 : i32
  %limit = arith.constant 10 : i32
  %other = arith.constant 500 : i32
  %r:3 = scf.while (%x = %start) : (i32) -> (i32, i32, i32) {
    %more = arith.cmpi ult, %x, %limit : i32
    %y = scf.if %more -> i32 {
      %twice = arith.addi %x, %x : i32
      scf.yield %twice : i32
    } else {
      scf.yield %other : i32
    }
    scf.condition(%more) %x, %y, %y : i32, i32, i32
  } do {
  ^body(%was: i32, %p: i32, %q: i32):
    %m = arith.maxui %p, %q : i32
    scf.yield %m : i32
  }
  return %r#0 : i32
}
