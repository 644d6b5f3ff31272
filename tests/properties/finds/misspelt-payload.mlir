// ARGS: opt --allow-unregistered-dialect --verify-diagnostics
func.func @f(%a: memref<2xf32>) {
  // expected-error @below {{unregistered operation 'arith.subff' found in dialect ('arith')}}
  linalg.map { arith.subff } ins(%a, %a : memref<2xf32>, memref<2xf32>) outs(%a : memref<2xf32>)
  return
}
