// ARGS: opt --inline
func.func private @fill(memref<64xi32>)
func.func @scratch() {
  %m = memref.alloca() : memref<64xi32>
  call @fill(%m) : (memref<64xi32>) -> ()
  return
}
// CHECK-LABEL: @once
// CHECK-NEXT: memref.alloca
func.func @once() {
  call @scratch() : () -> ()
  return
}
// CHECK-LABEL: @in_a_loop
// CHECK-NOT: memref.alloca
// CHECK: call @once
func.func @in_a_loop(%n: index) {
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %n step %c1 {
    func.call @once() : () -> ()
  }
  return
}
// CHECK-LABEL: @on_a_cycle
// CHECK-NOT: memref.alloca
// CHECK: call @scratch
func.func @on_a_cycle() {
  cf.br ^again
^again:
  call @scratch() : () -> ()
  cf.br ^again
}
