// ARGS: opt --mlir-print-op-generic
// REFERENCE: same
func.func @ranges(%x: i32, %n: index) {
  affine.for %i = 0 to 8 {}
  affine.for %i = 0 to 8 {} {unroll}
  affine.for %i = 0 to 8 step 1 {}
  affine.for %i = 0 to 8 step 2 {}
  affine.for %i = 0 to 8 step 0x2 {}
  affine.for %i = -8 to 8 {}
  affine.for %i = 0 to %n {}
  %y = affine.for %i = 0 to 8 iter_args(%a = %x) -> i32 {
    affine.yield %a : i32
  }
  affine.for %i = 0 to 8 {}
  return
}
