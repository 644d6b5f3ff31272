// A dot product, and a loop that runs one step too far.
func.func @dot(%a: memref<64xf32>, %b: memref<64xf32>) -> f32 {
  %zero = arith.constant 0.0 : f32
  %total = affine.for %i = 0 to 64 iter_args(%sum = %zero) -> (f32) {
    %x = affine.load %a[%i] : memref<64xf32>
    %y = affine.load %b[%i] : memref<64xf32>
    %product = arith.mulf %x, %y : f32
    %next = arith.addf %sum, %product : f32
    affine.yield %next : f32
  }
  return %total : f32
}

func.func @clear(%buffer: memref<8xf32>, %zero: f32) {
  affine.for %i = 0 to 9 {
    affine.store %zero, %buffer[%i] : memref<8xf32>
  }
  return
}
