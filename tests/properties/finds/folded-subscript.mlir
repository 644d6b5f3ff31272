// ARGS: opt --convert-to-llvm
// An op that computes a subscript is not converted, and is still simplified.
func.func @load(%m: memref<8xi8>, %n: index) {
  affine.for %i = 0 to 4 {
    %same = affine.apply affine_map<(d0) -> (d0)>(%i)
    %zero = arith.constant 0 : index
    %base = arith.addi %n, %zero : index
    %x = affine.load %m[%same + symbol(%base)] : memref<8xi8>
  }
  return
}
