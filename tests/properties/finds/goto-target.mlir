// ARGS: opt --canonicalize
// No branch reaches the label's block, but the goto does.
cir.func @f() {
  cir.goto "end"
^end:
  cir.label "end"
  cir.return
}

cir.func @nested() {
  cir.goto "inside"
^end:
  cir.scope {
    cir.label "inside"
  }
  cir.return
}
