// ARGS: opt --canonicalize
// Rewrites that MLIR 22 makes, and that would change a result.

// The narrow type drops bits.
func.func @index_through_a_byte(%a: index) -> index {
  %0 = arith.index_castui %a : index to i8
  %1 = arith.index_castui %0 : i8 to index
  return %1 : index
}

// -100 + 100 + 100 does not overflow, but -100 + -56 does.
func.func @merged_constant_overflows(%a: i8) -> i8 {
  %c = arith.constant 100 : i8
  %0 = arith.addi %a, %c overflow<nsw> : i8
  %1 = arith.addi %0, %c overflow<nsw> : i8
  return %1 : i8
}

// The first truncation may drop set bits.
func.func @flag_of_outer_truncation(%a: i32) -> i8 {
  %0 = arith.trunci %a : i32 to i16
  %1 = arith.trunci %0 overflow<nuw> : i16 to i8
  return %1 : i8
}

// Rounding twice can differ from rounding once.
func.func @two_roundings(%a: i64) -> f32 {
  %0 = arith.sitofp %a : i64 to f64
  %1 = arith.truncf %0 : f64 to f32
  return %1 : f32
}

// The format has no infinity.
func.func @infinity_to_four_bits() -> f4E2M1FN {
  %inf = arith.constant 0x7F800000 : f32
  %0 = arith.truncf %inf : f32 to f4E2M1FN
  return %0 : f4E2M1FN
}

// The difference may wrap.
func.func @ordering_of_a_difference(%a: index, %b: index) -> i1 {
  %zero = index.constant 0
  %d = index.sub %a, %b
  %0 = index.cmp slt(%d, %zero)
  return %0 : i1
}

// Floats do not cancel exactly.
func.func @complex_cancellation(%a: complex<f32>, %b: complex<f32>) -> complex<f32> {
  %d = complex.sub %a, %b : complex<f32>
  %0 = complex.add %d, %b : complex<f32>
  return %0 : complex<f32>
}
