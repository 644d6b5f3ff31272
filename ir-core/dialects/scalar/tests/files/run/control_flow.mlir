// ARGS: run - 10
func.func @factorial(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  %done = arith.cmpi sle, %n, %one : i64
  cf.cond_br %done, ^end(%one : i64), ^recurse
^recurse:
  %less = arith.subi %n, %one : i64
  %self = func.constant @factorial : (i64) -> i64
  %rest = func.call_indirect %self(%less) : (i64) -> i64
  %product = arith.muli %n, %rest : i64
  cf.br ^end(%product : i64)
^end(%result: i64):
  return %result : i64
}

func.func @main(%n: index) -> (i64, index, index, index, index, i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %wide = arith.index_cast %n : index to i64
  // CHECK: 3628800
  %0 = func.call @factorial(%wide) : (i64) -> i64
  // 0 + 3 + 6 + 9
  // CHECK-NEXT: 18
  %1 = scf.for %i = %c0 to %n step %c3 iter_args(%sum = %c0) -> index {
    %next = arith.addi %sum, %i : index
    scf.yield %next : index
  }
  // CHECK-NEXT: 27
  %2 = scf.while (%x = %c1) : (index) -> index {
    %small = arith.cmpi ult, %x, %n : index
    scf.condition(%small) %x : index
  } do {
  ^bb0(%x: index):
    %next = arith.muli %x, %c3 : index
    scf.yield %next : index
  }
  // (0 + 1 + 2) * (0 + ... + 9)
  // CHECK-NEXT: 135
  %3 = scf.parallel (%i, %j) = (%c0, %c0) to (%c3, %n) step (%c1, %c1) init (%c0) -> index {
    %product = arith.muli %i, %j : index
    scf.reduce(%product : index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
  }
  // CHECK-NEXT: 3
  %4 = scf.index_switch %n -> index
  case 9 { scf.yield %c1 : index }
  case 10 { scf.yield %c3 : index }
  default { scf.yield %c0 : index }
  // CHECK-NEXT: poison
  %most = arith.constant 127 : i8
  %5 = arith.addi %most, %most overflow<nsw> : i8
  cf.switch %wide : i64, [default: ^never, 9: ^never, 10: ^end]
^never:
  ub.unreachable
^end:
  return %0, %1, %2, %3, %4, %5 : i64, index, index, index, index, i8
}
