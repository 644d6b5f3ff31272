// ARGS: opt --canonicalize
// A group goes with the last statement that names it.

// CHECK-NOT: @dropped
// CHECK: calyx.comb_group @kept
// CHECK-NOT: @dropped
// CHECK: calyx.if %{{.*}} with @kept
// CHECK-NEXT: calyx.enable @work
// CHECK-NOT: calyx.if
calyx.component @main(%go: i1 {go}, %clk: i1 {clk}, %reset: i1 {reset}) -> (%done: i1 {done}) {
  %true = hw.constant true
  %e.left, %e.right, %e.out = calyx.std_eq @e : i1, i1, i1
  %r.in, %r.write_en, %r.clk, %r.reset, %r.out, %r.done = calyx.register @r : i1, i1, i1, i1, i1, i1
  calyx.wires {
    calyx.comb_group @dropped {
      calyx.assign %e.left = %true : i1
      calyx.assign %e.right = %true : i1
    }
    calyx.comb_group @kept {
      calyx.assign %e.left = %true : i1
      calyx.assign %e.right = %r.out : i1
    }
    calyx.group @work {
      calyx.assign %r.in = %true : i1
      calyx.assign %r.write_en = %true : i1
      calyx.group_done %r.done : i1
    }
  }
  calyx.control {
    calyx.seq {
      calyx.if %e.out with @dropped {
      }
      calyx.if %e.out with @kept {
      }
      calyx.if %e.out with @kept {
        calyx.enable @work
      }
      calyx.while %e.out with @dropped {
      }
      calyx.if %e.out with @kept {
      }
    }
  }
}
