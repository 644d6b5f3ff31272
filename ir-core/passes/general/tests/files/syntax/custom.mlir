// ARGS: opt --allow-unregistered-dialect
// REFERENCE: same
func.func private @declared(i32 {x.a}, f32) -> (i1 {x.b}) attributes {no_inline}
func.func @calls(%x: i32 {x.a}, %y: f32) -> i1 {
  %f = func.constant @declared : (i32, f32) -> i1
  %a = func.call_indirect %f(%x, %y) : (i32, f32) -> i1
  %b = func.call @declared(%x, %y) {no_inline} : (i32, f32) -> i1
  cf.assert %a, "it \"holds\""
  cf.cond_br %b weights([1, 9]), ^pick, ^done(%a : i1)
^pick:
  cf.switch %x : i32, [default: ^only, -1: ^done(%b : i1), 2: ^only] {x.k}
^only:
  cf.switch %x : i32, [default: ^done(%a : i1)]
^done(%r: i1):
  return %r : i1
}
func.func @loops(%c: i1, %x: i32, %n: index, %t: tensor<4xf32>) {
  %a = scf.for %i = %n to %n step %n iter_args(%s = %x) -> i32 {
    scf.yield %s : i32
  } {x.k}
  scf.for unsigned %i = %x to %x step %x : i32 {}
  %b = scf.execute_region -> i32 no_inline { scf.yield %x : i32 }
  %d = scf.forall (%i, %j) = (0, %n) to (4, 5) step (1, 2) shared_outs(%o = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {}
  }
  scf.forall (%i) in (%n) {}
  scf.if %c {} else {}
  %e = scf.index_switch %n -> i32
  case 3 { scf.yield %a : i32 }
  default { scf.yield %b : i32 }
  scf.index_switch %n default {}
  scf.parallel (%i) = (%n) to (%n) step (%n) {}
  %f = scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) init (%x) -> i32 {
    scf.reduce(%e : i32) {
    ^bb0(%l: i32, %r: i32):
      scf.reduce.return %l : i32
    }
  }
  %g = scf.while (%s = %x) : (i32) -> index {
    scf.condition(%c) %n : index
  } do {
  ^bb0(%k: index):
    scf.yield %f : i32
  } attributes {x.k}
  return
}
