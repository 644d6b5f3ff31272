// An index switch is narrowed to 32 bits, so a wide case matches a small selector.
func.func @main() -> i32 {
  %key = arith.constant 7 : index
  %r = scf.index_switch %key -> i32
  case 4294967303 {
    %wide = arith.constant 1 : i32
    scf.yield %wide : i32
  }
  default {
    %rest = arith.constant 2 : i32
    scf.yield %rest : i32
  }
  return %r : i32
}
