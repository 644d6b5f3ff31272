// ARGS: opt --canonicalize
// REFERENCE: same

func.func @parts(%a: f32, %b: f32, %z: complex<f32>) -> (f32, f32, f32, complex<f32>) {
  %k = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %c = complex.create %a, %b : complex<f32>
  %n = complex.neg %c : complex<f32>
  %0 = complex.re %c : complex<f32>
  %1 = complex.im %n : complex<f32>
  %2 = complex.im %k : complex<f32>
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %3 = complex.create %re, %im : complex<f32>
  return %0, %1, %2, %3 : f32, f32, f32, complex<f32>
}

func.func @inverses(%z: complex<f32>, %w: complex<f32>, %bits: i64) -> (complex<f32>, complex<f32>, f64) {
  %c = complex.conj %z : complex<f32>
  %0 = complex.conj %c : complex<f32>
  %d = complex.sub %z, %w fastmath<fast> : complex<f32>
  %1 = complex.add %d, %w fastmath<fast> : complex<f32>
  %b = complex.bitcast %bits : i64 to complex<f32>
  %2 = complex.bitcast %b : complex<f32> to f64
  return %0, %1, %2 : complex<f32>, complex<f32>, f64
}
