// ARGS: opt --sccp

// Each result of a call is constant if all exits agree on it.
// CHECK-LABEL: @caller
// CHECK: %[[ONE:.*]] = arith.constant 1 : i8
// CHECK: %[[CALL:.*]]:2 = call @callee
// CHECK: return %[[ONE]], %[[CALL]]#1
func.func @caller(%c: i1) -> (i8, i8) {
  %same, %other = call @callee(%c) : (i1) -> (i8, i8)
  return %same, %other : i8, i8
}

func.func private @callee(%c: i1) -> (i8, i8) {
  %one = arith.constant 1 : i8
  %two = arith.constant 2 : i8
  cf.cond_br %c, ^left, ^right
^left:
  return %one, %one : i8, i8
^right:
  return %one, %two : i8, i8
}
