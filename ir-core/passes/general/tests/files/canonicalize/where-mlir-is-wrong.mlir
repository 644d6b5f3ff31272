// ARGS: opt --canonicalize
func.func private @use(i32)

// An unsigned distance is never negative.
// CHECK-LABEL: @long_unsigned_loop
// CHECK: scf.for unsigned
func.func @long_unsigned_loop(%low: i32, %step: i32) {
  %huge = arith.constant -16 : i32
  %high = arith.addi %low, %huge overflow<nuw> : i32
  scf.for unsigned %i = %low to %high step %step : i32 {
    func.call @use(%i) : (i32) -> ()
  }
  return
}

// The sum is poison when the guard is false, so it must not be branched on then.
// CHECK-LABEL: @guarded_poison
// CHECK-NOT: arith.andi
// CHECK-COUNT-2: scf.if
func.func @guarded_poison(%fits: i1, %x: i32, %y: i32) {
  %sum = arith.addi %x, %x overflow<nsw> : i32
  %less = arith.cmpi slt, %sum, %y : i32
  scf.if %fits {
    scf.if %less {
      func.call @use(%x) : (i32) -> ()
    }
  }
  return
}
