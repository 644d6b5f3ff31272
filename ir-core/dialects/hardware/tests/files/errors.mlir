// ARGS: opt --split-input-file --verify-diagnostics
// expected-error @+1 {{missing the following required port attribute identifiers: clk, reset}}
calyx.component @main(%go: i1 {go}) -> (%done: i1 {done}) {
  %r:6 = calyx.register @r : i1, i1, i1, i1, i1, i1
  calyx.wires {
    calyx.group @g { calyx.assign %r#1 = %go : i1  calyx.group_done %r#5 : i1 }
  }
  calyx.control {
    calyx.enable @g
  }
}

// -----

calyx.component @main(%clk: i1 {clk}, %reset: i1 {reset}, %go: i1 {go}) -> (%done: i1 {done}) {
  %r:6 = calyx.register @r : i1, i1, i1, i1, i1, i1
  // expected-error @+1 {{address size (2) for dimension 0 can't address the entire range (5)}}
  %m:8 = calyx.seq_mem @m <[5] x 8> [2] : i2, i1, i1, i1, i1, i8, i8, i1
  calyx.wires {
    calyx.group @g { calyx.assign %r#1 = %go : i1  calyx.group_done %r#5 : i1 }
  }
  calyx.control {
    calyx.enable @g
  }
}

// -----

calyx.component @main(%clk: i1 {clk}, %reset: i1 {reset}, %go: i1 {go}) -> (%done: i1 {done}) {
  %r:6 = calyx.register @r : i1, i1, i1, i1, i1, i1
  // expected-error @+1 {{expected 3 results, but found 2}}
  %a:2 = calyx.std_add @a : i8, i8
  calyx.wires {
    calyx.group @g { calyx.assign %r#1 = %go : i1  calyx.group_done %r#5 : i1 }
  }
  calyx.control {
    calyx.enable @g
  }
}

// -----

calyx.component @main(%clk: i1 {clk}, %reset: i1 {reset}, %go: i1 {go}) -> (%done: i1 {done}) {
  %r:6 = calyx.register @r : i1, i1, i1, i1, i1, i1
  // expected-error @+1 {{referencing component: 'gone', which does not exist}}
  calyx.instance @i of @gone
  calyx.wires {
    calyx.group @g { calyx.assign %r#1 = %go : i1  calyx.group_done %r#5 : i1 }
  }
  calyx.control {
    calyx.enable @g
  }
}

// -----

calyx.component @main(%clk: i1 {clk}, %reset: i1 {reset}, %go: i1 {go}) -> (%done: i1 {done}) {
  %r:6 = calyx.register @r : i1, i1, i1, i1, i1, i1
  calyx.wires {
    // expected-error @+1 {{has a cell port as the source with the incorrect direction}}
    calyx.assign %done = %r#0 : i1
    calyx.group @g { calyx.assign %r#1 = %go : i1  calyx.group_done %r#5 : i1 }
  }
  calyx.control {
    calyx.enable @g
  }
}

// -----

calyx.component @main(%clk: i1 {clk}, %reset: i1 {reset}, %go: i1 {go}) -> (%done: i1 {done}) {
  %r:6 = calyx.register @r : i1, i1, i1, i1, i1, i1
  calyx.wires {
    calyx.assign %done = %go : i1
    // expected-error @+1 {{already continuously driven}}
    calyx.assign %done = %go ? %clk : i1
    calyx.group @g { calyx.assign %r#1 = %go : i1  calyx.group_done %r#5 : i1 }
  }
  calyx.control {
    calyx.enable @g
  }
}

// -----

calyx.component @main(%clk: i1 {clk}, %reset: i1 {reset}, %go: i1 {go}) -> (%done: i1 {done}) {
  %r:6 = calyx.register @r : i1, i1, i1, i1, i1, i1
  calyx.wires {
    // expected-error @+1 {{"spare" is unused}}
    calyx.comb_group @spare {}
    calyx.group @g { calyx.assign %r#1 = %go : i1  calyx.group_done %r#5 : i1 }
  }
  calyx.control {
    calyx.enable @g
  }
}

// -----

calyx.component @main(%clk: i1 {clk}, %reset: i1 {reset}, %go: i1 {go}) -> (%done: i1 {done}) {
  %r:6 = calyx.register @r : i1, i1, i1, i1, i1, i1
  calyx.wires {
    // expected-error @+1 {{failed to drive all necessary ports}}
    calyx.group @g { calyx.assign %r#0 = %go : i1  calyx.group_done %r#5 : i1 }
  }
  calyx.control {
    calyx.enable @g
  }
}

// -----

calyx.component @main(%clk: i1 {clk}, %reset: i1 {reset}, %go: i1 {go}) -> (%done: i1 {done}) {
  %r:6 = calyx.register @r : i1, i1, i1, i1, i1, i1
  calyx.wires {
    // expected-error @+1 {{end cycle must be less than the group latency}}
    calyx.static_group latency<2> @g { %c = calyx.cycle [0:5] }
  }
  calyx.control {
    calyx.enable @g
  }
}

// -----

calyx.component @main(%clk: i1 {clk}, %reset: i1 {reset}, %go: i1 {go}) -> (%done: i1 {done}) {
  %r:6 = calyx.register @r : i1, i1, i1, i1, i1, i1
  calyx.wires {
    calyx.group @g { calyx.assign %r#1 = %go : i1  calyx.group_done %r#5 : i1 }
  }
  calyx.control {
    // expected-error @+1 {{StaticSeqOp has non static control}}
    calyx.static_seq { calyx.enable @g }
  }
}

// -----

calyx.component @main(%clk: i1 {clk}, %reset: i1 {reset}, %go: i1 {go}) -> (%done: i1 {done}) {
  %r:6 = calyx.register @r : i1, i1, i1, i1, i1, i1
  calyx.wires {
    calyx.group @g { calyx.assign %r#1 = %go : i1  calyx.group_done %r#5 : i1 }
  }
  calyx.control {
    // expected-error @+1 {{empty 'else' region}}
    calyx.if %go { calyx.enable @g } else {}
  }
}

// -----

calyx.component @main(%clk: i1 {clk}, %reset: i1 {reset}, %go: i1 {go}) -> (%done: i1 {done}) {
  %r:6 = calyx.register @r : i1, i1, i1, i1, i1, i1
  calyx.wires {
    calyx.group @g { calyx.assign %r#1 = %go : i1  calyx.group_done %r#5 : i1 }
  }
  calyx.control {
    // expected-error @+1 {{cannot enable the same group}}
    calyx.par { calyx.enable @g  calyx.enable @g }
  }
}

// -----

calyx.component @main(%clk: i1 {clk}, %reset: i1 {reset}, %go: i1 {go}) -> (%done: i1 {done}) {
  %r:6 = calyx.register @r : i1, i1, i1, i1, i1, i1
  calyx.wires {
    calyx.group @g { calyx.assign %r#1 = %go : i1  calyx.group_done %r#5 : i1 }
  }
  calyx.control {
    // expected-error @+1 {{the go or write_en port}}
    calyx.seq { calyx.enable @g  calyx.invoke @r(%r#1 = %go) -> (i1) }
  }
}

// -----

func.func @f(%c: i1) {
  loopschedule.pipeline II = 1 iter_args(%a = %c) : (i1) -> () {
    loopschedule.register %a : i1
  } do {
    loopschedule.pipeline.stage start = 0 { loopschedule.register }
    // expected-error @+1 {{must be defined by a 'loopschedule.pipeline.stage'}}
    loopschedule.terminator iter_args(%a), results() : (i1) -> ()
  }
  return
}
