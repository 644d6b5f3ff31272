// ARGS: opt --convert-affine-to-staticlogic=explain --verify-diagnostics=only-expected -o /dev/null
func.func @f(%a: memref<64xi32>, %b: memref<64xi32>, %f: memref<64xf32>, %k: i32) {
  // expected-remark @+1 {{initiation interval 1, latency 5}}
  affine.for %i = 0 to 32 {
    %x = affine.load %a[%i] : memref<64xi32>
    %y = arith.muli %x, %k : i32
    affine.store %y, %b[%i] : memref<64xi32>
  }
  // Five cycles of recurrence are spread over two iterations.
  // expected-remark @+1 {{initiation interval 3,}}
  affine.for %i = 0 to 32 {
    %x = affine.load %a[%i] : memref<64xi32>
    %y = arith.muli %x, %k : i32
    affine.store %y, %a[%i + 2] : memref<64xi32>
  }
  // The halves never meet, so only the port limits this one.
  // expected-remark @+1 {{initiation interval 2,}}
  affine.for %i = 0 to 32 {
    %x = affine.load %a[%i] : memref<64xi32>
    %y = arith.muli %x, %k : i32
    affine.store %y, %a[%i + 32] : memref<64xi32>
  }
  // expected-remark @+1 {{this loop stays sequential: 'arith.addf' takes no fixed number of cycles}}
  affine.for %i = 0 to 32 {
    %x = affine.load %f[%i] : memref<64xf32>
    %y = arith.addf %x, %x : f32
    affine.store %y, %f[%i] : memref<64xf32>
  }
  return
}
