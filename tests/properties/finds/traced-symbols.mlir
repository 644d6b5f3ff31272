// ARGS: opt --convert-to-llvm
func.func @sizes(%n: index) {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %rows = memref.alloc(%n) : memref<?x4xi8>
  affine.for %i = 0 to 4 {
    %any = memref.cast %rows : memref<?x4xi8> to memref<?x?xi8>
    %count = memref.dim %any, %zero : memref<?x?xi8>
    %half = arith.divui %n, %two : index
    affine.for %j = %half to %count {
    }
  }
  return
}
