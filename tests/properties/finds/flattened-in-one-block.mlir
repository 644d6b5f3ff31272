// ARGS: opt --cir-flatten-cfg --verify-diagnostics --split-input-file
// expected-error @below {{a region around it that may have more blocks}}
cir.scope {
  %0 = cir.const #cir.int<0> : !cir.int<s, 32>
}

// -----

cir.func @f(%outer: i1, %inner: !cir.bool) {
  scf.if %outer {
    // expected-error @below {{a region around it that may have more blocks}}
    cir.if %inner {
      %0 = cir.const #cir.int<0> : !cir.int<s, 32>
    }
  }
  cir.return
}
