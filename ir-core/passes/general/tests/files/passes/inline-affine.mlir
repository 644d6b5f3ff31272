// ARGS: opt --inline
func.func @read(%m: memref<?xf32>, %i: index) -> f32 {
  %x = affine.load %m[%i] : memref<?xf32>
  return %x : f32
}
func.func @sites(%m: memref<?xf32>, %n: index) {
  %top = call @read(%m, %n) : (memref<?xf32>, index) -> f32
  affine.store %top, %m[0] : memref<?xf32>
  affine.for %i = 0 to %n {
    %by_dimension = func.call @read(%m, %i) : (memref<?xf32>, index) -> f32
    %square = arith.muli %i, %i : index
    %not_affine = func.call @read(%m, %square) : (memref<?xf32>, index) -> f32
    %sum = arith.addf %by_dimension, %not_affine : f32
    affine.store %sum, %m[%i] : memref<?xf32>
  }
  return
}
