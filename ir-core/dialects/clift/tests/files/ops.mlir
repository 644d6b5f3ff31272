// ARGS: opt --verify-roundtrip
!i8 = !clift.int<signed 1>
!i = !clift.int<signed 4>
!l = !clift.int<signed 8>
!ci = !clift.const<!i>
!p = !clift.ptr<8 to !i>
!pair = !clift.struct<"pair" as "pair" : size(8) {"" : offset(0) !i, "" : offset(4) !i}>
!f = !clift.func<"f" as "f" : !i(!i, !p)>
!v = !clift.func<"v" as "v" : !clift.void()>
module attributes {clift.module, clift.data_model = #clift.data_model<{pointer = 8}>} {
  clift.global @limit : !ci = {
    %0 = clift.imm 7 : !i
    clift.yield %0 : !i
  } attributes {handle = "limit"}
  clift.func @empty<!v>() {
  ^entry:
  }
  clift.func @statements<!f>(%n : !i, %p : !p) {
    %out = clift.make_label {clift.name = "out"}
    %again = clift.make_label
    %end = clift.make_label
    %self = clift.local : !i = (%it) {
      clift.yield %it : !i
    } attributes {clift.name = "self"}
    clift.for break %out continue %again init : !i {
      clift.local : !i
    } cond (%k) {
      %0 = clift.slt %k, %n : !i -> !i8
      clift.yield %0 : !i8
    } next (%k) {
      %0 = clift.post_inc %k : !i
      clift.yield %0 : !i
    } body {
      clift.switch {
        clift.yield %n : !i
      } case 2 {
        clift.break_to %out
      } case 1 {
        clift.continue_to %again
      } default {
        clift.goto %end
      } {clift.comments = ["choose"]}
    }
    clift.while cond {
      clift.yield %p : !p
    } body {
      clift.block {
        clift.require %self : !i
        clift.continue_to
      }
      clift.do_while body {
        clift.break_to
      } cond {
        clift.yield %n : !i
      }
    }
    clift.assign_label %end
    clift.if {
      clift.yield %n : !i
    } then {} else {
      clift.expr {}
    }
    clift.return {
      clift.yield %self : !i
    }
  }
  clift.func @expressions<!f>(%n : !i, %p : !p) {
    clift.return {
      %limit = clift.use @limit : !ci
      %sum = clift.add %limit, %n : (!ci, !i)
      %wide = clift.sext %sum : !i -> !l
      %narrow = clift.cast<truncate> %wide : !l -> !i8
      %shifted = clift.sar %n, %narrow : (!i, !i8)
      %moved = clift.ptr_add %wide, %p : (!l, !p)
      %distance = clift.ptr_diff %moved, %p : !p -> !l
      %element = clift.subscript %p, %distance : (!p, !l)
      %stored = clift.assign %element, %limit : (!i, !ci)
      %address = clift.addressof %stored : !p
      %pair = clift.aggregate(%shifted, %limit : !ci) : !pair
      %second = clift.access<1> %pair : !pair -> !i
      %somewhere = clift.undef : !clift.ptr<8 to !pair>
      %first = clift.access<indirect 0> %somewhere : !clift.ptr<8 to !pair> -> !i
      %state = clift.undef : !clift.enum<"state" : !i {"" : 0}>
      %inverted = clift.bitnot %state : !clift.enum<"state" : !i {"" : 0}>
      %text = clift.str "a\00b" : !clift.array<4 x !clift.const<!clift.int<number 1>>>
      %callee = clift.use @statements : !f
      %result = clift.call %callee(%second, %address) : !f
      %chosen = clift.ternary %p, %result, %limit : (!p, !i, !ci)
      clift.yield %chosen : !i
    }
  }
}
