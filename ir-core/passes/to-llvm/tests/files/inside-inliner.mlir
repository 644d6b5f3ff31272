// ARGS: opt --pass-pipeline=builtin.module(inline{default-pipeline=test-declare,convert-cf-to-llvm})
// The functions share one list of the module's symbols, which must show what another pass adds.

// CHECK: module {
// CHECK-NEXT: constant @assert_msg_2(
// CHECK-NEXT: constant @assert_msg_0(
// CHECK-NEXT: llvm.func @abort
// CHECK-NEXT: llvm.func @puts
// CHECK-NEXT: constant @assert_msg(
// CHECK: func.func private @assert_msg_1(
func.func @a(%c: i1) {
  cf.assert %c, "a"
  return
}
func.func @b(%c: i1) {
  cf.assert %c, "b"
  return
}
func.func @c(%c: i1) attributes {test.declares = "assert_msg_1"} {
  cf.assert %c, "c"
  return
}
