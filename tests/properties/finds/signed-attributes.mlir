// ARGS: opt --convert-to-llvm
func.func @pick(%flag: ui8) {
  cf.switch %flag : ui8, [
    default: ^done,
    3: ^done,
    200: ^done
  ]
^done:
  return
}
func.func @pairs() -> (complex<ui8>, complex<f8E5M2>) {
  %unsigned = complex.constant [7 : ui8, 200 : ui8] : complex<ui8>
  %narrow = complex.constant [1.0 : f8E5M2, -2.0 : f8E5M2] : complex<f8E5M2>
  return %unsigned, %narrow : complex<ui8>, complex<f8E5M2>
}
