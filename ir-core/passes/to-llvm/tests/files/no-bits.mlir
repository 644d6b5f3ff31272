// ARGS: opt --convert-arith-to-llvm

// There is no wider type to multiply in.
// CHECK: arith.mulsi_extended
func.func @product(%x: i0) -> i0 {
  %low, %high = arith.mulsi_extended %x, %x : i0
  return %high : i0
}
