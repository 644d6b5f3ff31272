// ARGS: opt --canonicalize
calyx.component @main(%clk: i1 {clk}, %reset: i1 {reset}, %go: i1 {go}) -> (%done: i1 {done}) {
  %r:6 = calyx.register @r : i1, i1, i1, i1, i1, i1
  calyx.wires {
    calyx.group @a { calyx.assign %r#1 = %go : i1  calyx.group_done %r#5 : i1 }
    calyx.group @b { calyx.assign %r#1 = %go : i1  calyx.group_done %r#5 : i1 }
    calyx.group @c { calyx.assign %r#1 = %go : i1  calyx.group_done %r#5 : i1 }
  }
  calyx.control {
    calyx.seq {
      calyx.seq { calyx.par { calyx.enable @a } }
      calyx.repeat 3 { calyx.seq {} }
      calyx.if %go { calyx.seq { calyx.enable @a  calyx.enable @c } } else { calyx.seq { calyx.enable @b  calyx.enable @c } }
      // @c writes the register behind the condition, so it stays inside.
      calyx.if %r#4 { calyx.par { calyx.enable @a  calyx.enable @c } } else { calyx.par { calyx.enable @b  calyx.enable @c } }
    }
  }
}
