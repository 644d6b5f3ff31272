// ARGS: opt --affine-scalrep
// A store before an scf loop is forwarded to a load that later iterations overwrite.
func.func @main() -> i32 {
  %lo = arith.constant 0 : index
  %hi = arith.constant 3 : index
  %by = arith.constant 1 : index
  %two = arith.constant 2 : i32
  %cell = memref.alloca() : memref<1xi32>
  affine.store %two, %cell[0] : memref<1xi32>
  scf.for %n = %lo to %hi step %by {
    %old = affine.load %cell[0] : memref<1xi32>
    %new = arith.muli %old, %two : i32
    affine.store %new, %cell[0] : memref<1xi32>
  }
  %r = affine.load %cell[0] : memref<1xi32>
  return %r : i32
}
