// ARGS: opt --convert-scf-to-cf
// REFERENCE: same
func.func private @use(index)
func.func @for_and_if(%n: index, %c: i1) -> index {
  %r = scf.for %i = %n to %n step %n iter_args(%s = %n) -> index {
    %t = scf.if %c -> index {
      scf.yield %i : index
    } else {
      scf.yield %s : index
    }
    scf.if %c {
      func.call @use(%t) : (index) -> ()
    }
    scf.yield %t : index
  }
  return %r : index
}
func.func @whiles(%n: index, %c: i1) -> index {
  %a = scf.while (%i = %n) : (index) -> index {
    scf.condition(%c) %i : index
  } do {
  ^bb0(%i: index):
    func.call @use(%i) : (index) -> ()
    scf.yield %i : index
  }
  %only_forwards = scf.while (%i = %a) : (index) -> index {
    scf.condition(%c) %i : index
  } do {
  ^bb0(%i: index):
    scf.yield %i : index
  }
  return %only_forwards : index
}
func.func @parallel(%n: index) -> index {
  scf.forall (%i) in (%n) {
    func.call @use(%i) : (index) -> ()
  }
  %r = scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) init (%n) -> index {
    scf.reduce(%j : index) {
    ^bb0(%a: index, %b: index):
      %s = arith.addi %a, %b : index
      scf.reduce.return %s : index
    }
  }
  return %r : index
}
func.func @narrow_switch(%x: i32, %n: index) -> index {
  %key = arith.index_cast %x : i32 to index
  %r = scf.index_switch %key -> index
  case 3 { scf.yield %n : index }
  default { scf.yield %key : index }
  return %r : index
}
