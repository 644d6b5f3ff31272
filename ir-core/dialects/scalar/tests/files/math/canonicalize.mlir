// ARGS: opt --canonicalize
// REFERENCE: same

func.func @floats() -> (f32, f32, f32, f32, f16, i1) {
  %four = arith.constant 4.0 : f32
  %minus = arith.constant -2.5 : f32
  %half = arith.constant 2.5 : f16
  %0 = math.sqrt %four : f32
  %1 = math.log %minus : f32
  %2 = math.powf %minus, %four : f32
  %3 = math.round %minus : f32
  %4 = math.roundeven %half : f16
  %5 = math.isnormal %half : f16
  return %0, %1, %2, %3, %4, %5 : f32, f32, f32, f32, f16, i1
}

func.func @integers() -> (i8, i8, i8, i8, i8) {
  %c0 = arith.constant 0 : i8
  %c6 = arith.constant 6 : i8
  %m3 = arith.constant -3 : i8
  %0 = math.ctlz %c6 : i8
  %1 = math.cttz %c0 : i8
  %2 = math.ipowi %m3, %c6 : i8
  %3 = math.ipowi %c6, %m3 : i8
  %4 = math.ipowi %c0, %m3 : i8
  return %0, %1, %2, %3, %4 : i8, i8, i8, i8, i8
}
