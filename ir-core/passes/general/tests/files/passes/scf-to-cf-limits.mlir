// ARGS: opt --convert-scf-to-cf --split-input-file
// A selector may be wide even when no case is.
func.func @wide_selector(%key: index) {
  scf.index_switch %key case 7 { scf.yield } default {}
  return
}

// -----

func.func @tensors(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xf32> {
  }
  return %r : tensor<4xf32>
}

// -----

%true = arith.constant true
scf.if %true {
}
