// ARGS: opt --verify-roundtrip
hw.module.extern private @wide<W: i32, N: i8 = 3>(in %a "a b" : i8 {calyx.data}, out "" : i8, inout %pad : i1)
calyx.comb_component @pass(%x: i8) -> (%y: i8) {
  calyx.wires { calyx.assign %y = %x : i8 }
}
calyx.component @main(%clk: i1 {clk}, %reset: i1 {reset}, %go: i1 {go}) -> (%done: i1 {done}) {
  %r.in, %r.write_en, %r.clk, %r.reset, %r.out, %r.done = calyx.register @r : i1, i1, i1, i1, i1, i1
  %p:2 = calyx.instance @p of @pass : i8, i8
  %w:3 = calyx.primitive @w of @wide<W: i32 = 8, N: i8 = 1> : i8, i8, i1
  %m:9 = calyx.seq_mem @m <[2, 3] x 8> [1, 2] {external = true} : i1, i2, i1, i1, i1, i1, i8, i8, i1
  calyx.wires {
    calyx.group @g { calyx.assign %r.write_en = %go : i1  calyx.group_done %r.done : i1 }
  }
  calyx.control {
    calyx.while %go { calyx.seq { calyx.enable @g  calyx.invoke @r[a = m](%r.in = %go) -> (i1) } }
  }
}
