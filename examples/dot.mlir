// Two functions: one that lowers, and one with a mistake that does not get in its way.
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

func.func @widen(%x: i32) -> i16 {
  %wide = arith.extsi %x : i32 to i16
  return %wide : i16
}
