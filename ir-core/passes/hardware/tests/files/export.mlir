// ARGS: translate --export-calyx
hw.module.extern @delay<W: i32>(in %a : !hw.int<#hw.param.decl.ref<"W">>, in %clk : i1 {calyx.clk}) attributes {filename = "delay.sv"}
calyx.component @main(%clk: i1 {clk}, %reset: i1 {reset}, %go: i1 {go}) -> (%done: i1 {done}) {
  %d:2 = calyx.primitive @d of @delay<W: i32 = 32> : i32, i1
  %r:6 = calyx.register @r {precious} : i32, i1, i1, i1, i32, i1
  %half = calyx.constant @half <0.5 : f32> : i32
  %tiny = calyx.constant @tiny <1.0e-10 : f32> : i32
  %true = hw.constant true
  calyx.wires {
    calyx.assign %d#0 = %half : i32
    calyx.static_group latency<4> @tick {
      %middle = calyx.cycle [1:3]
      %idle = comb.xor %go, %true : i1
      %both = comb.and %middle, %idle : i1
      calyx.assign %r#0 = %tiny : i32
      calyx.assign %r#1 = %both ? %true : i1
    }
  }
  calyx.control {
    calyx.seq {
      calyx.static_repeat 2 { calyx.enable @tick }
      calyx.if %go { calyx.invoke @r(%r#0 = %half) -> (i32) } else { calyx.enable @tick } {bound = 3}
    }
  }
} {toplevel}
