// ARGS: opt --canonicalize
// REFERENCE: same
func.func private @use(i32)
func.func private @next(i32) -> i32
func.func @opposite_ifs_join(%c: i1, %x: i32) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %r = scf.if %c -> i32 {
    %a = func.call @next(%x) : (i32) -> i32
    scf.yield %a : i32
  } else {
    scf.yield %x : i32
  }
  scf.if %not {
    func.call @use(%r) : (i32) -> ()
  }
  return
}
func.func @nested_ifs_join(%c: i1, %d: i1, %x: i32) {
  scf.if %c {
    scf.if %d {
      func.call @use(%x) : (i32) -> ()
    }
  } else {
  }
  return
}
func.func @if_becomes_select(%c: i1, %x: i32, %y: i32) -> (i32, i1) {
  %r:2 = scf.if %c -> (i32, i1) {
    scf.yield %x, %c : i32, i1
  } else {
    scf.yield %y, %c : i32, i1
  }
  return %r#0, %r#1 : i32, i1
}
func.func @carried_values(%n: index, %x: i32, %y: i32) -> (i32, i32, i32) {
  %c1 = arith.constant 1 : index
  %r:4 = scf.for %i = %c1 to %n step %c1 iter_args(%same = %y, %a = %x, %b = %x, %unread = %x) -> (i32, i32, i32, i32) {
    %s = arith.addi %a, %b : i32
    scf.yield %same, %s, %s, %y : i32, i32, i32, i32
  }
  return %r#0, %r#1, %r#2 : i32, i32, i32
}
func.func @short_loops(%low: i32, %x: i32) {
  %c2 = arith.constant 2 : i32
  %high = arith.addi %low, %c2 overflow<nsw> : i32
  scf.for %i = %low to %high step %c2 : i32 {
    func.call @use(%i) : (i32) -> ()
  }
  scf.for %i = %low to %low step %x : i32 {
    func.call @use(%x) : (i32) -> ()
  }
  return
}
func.func @while_body_knows_the_test(%x: i32, %n: i32) -> i32 {
  %r:2 = scf.while (%a = %x, %b = %n) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi slt, %a, %n : i32
    scf.if %more {
      func.call @use(%b) : (i32) -> ()
    }
    scf.condition(%more) %b, %a : i32, i32
  } do {
  ^bb0(%b: i32, %a: i32):
    %done = arith.cmpi sge, %a, %n : i32
    %p = arith.select %done, %a, %b : i32
    %q = func.call @next(%p) : (i32) -> i32
    scf.yield %q, %a : i32, i32
  }
  return %r#1 : i32
}
func.func @parallel_nests(%n: index, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i, %j) = (%c0, %c0) to (%n, %c1) step (%c1, %c1) {
    scf.parallel (%k) = (%c0) to (%n) step (%c1) {
      func.call @use(%x) : (i32) -> ()
    }
  }
  %r = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%x) -> i32 {
    scf.reduce(%x : i32) {
    ^bb0(%a: i32, %b: i32):
      %s = arith.muli %a, %b : i32
      scf.reduce.return %s : i32
    }
  }
  scf.forall (%i, %j) in (%c1, %n) {
    %k = arith.index_cast %i : index to i32
    func.call @use(%k) : (i32) -> ()
  }
  return %r : i32
}
func.func @known_case(%x: i32, %y: i32) -> i32 {
  %key = arith.constant 3 : index
  %r = scf.index_switch %key -> i32
  case 3 {
    %s = scf.execute_region -> i32 {
      %t = func.call @next(%x) : (i32) -> i32
      scf.yield %t : i32
    }
    scf.yield %s : i32
  }
  default { scf.yield %y : i32 }
  return %r : i32
}
