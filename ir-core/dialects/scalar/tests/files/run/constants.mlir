// ARGS: run -
func.func @main() -> (tensor<2x2xi8>, tensor<2xi16>, vector<2xf16>) {
  // CHECK: {{\[\[}}0, 7], [-1, 0]]
  %0 = arith.constant sparse<[[0, 1], [1, 0]], [7, -1]> : tensor<2x2xi8>
  // CHECK-NEXT: [513, -1]
  %1 = arith.constant dense_resource<blob> : tensor<2xi16>
  // CHECK-NEXT: [3.0, NaN]
  %squares = arith.constant dense<[9.0, -1.0]> : vector<2xf16>
  %2 = math.sqrt %squares : vector<2xf16>
  return %0, %1, %2 : tensor<2x2xi8>, tensor<2xi16>, vector<2xf16>
}
{-# dialect_resources: { builtin: { blob: "0x020000000102FFFF" } } #-}
