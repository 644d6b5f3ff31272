// ARGS: opt --pass-pipeline=builtin.module(builtin.module(func.func(convert-cf-to-llvm)))
// Each function goes on from the names that the one before has taken, and each module starts anew.

// CHECK-LABEL: module @first
// CHECK: constant @assert_msg_2(
// CHECK-NEXT: constant @assert_msg_1(
// CHECK-NEXT: llvm.func @abort
// CHECK-NEXT: llvm.func @puts
// CHECK-NEXT: constant @assert_msg(
module @first {
  func.func private @assert_msg_0()
  func.func @a(%c: i1) {
    cf.assert %c, "a"
    cf.assert %c, "b"
    return
  }
  func.func @b(%c: i1) {
    cf.assert %c, "c"
    return
  }
}

// CHECK-LABEL: module @second
// CHECK: constant @assert_msg_0(
// CHECK: constant @assert_msg(
module @second {
  func.func @a(%c: i1) {
    cf.assert %c, "a"
    cf.assert %c, "b"
    return
  }
}
