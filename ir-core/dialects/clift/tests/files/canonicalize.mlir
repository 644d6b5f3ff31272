// ARGS: opt --canonicalize
!i = !clift.int<signed 4>
!f = !clift.func<"f" : !clift.void(!i)>
clift.func @f<!f>(%n : !i) {
  %unused = clift.make_label
  %target = clift.make_label
  %never_left = clift.make_label
  %again = clift.make_label
  clift.assign_label %unused
  clift.assign_label %target
  clift.for break %never_left continue %again body {
    clift.expr {
      %dead = clift.neg %n : !i
      %effect = clift.inc %n : !i
      clift.yield %n : !i
    }
    clift.continue_to %again
  }
  clift.goto %target
}
