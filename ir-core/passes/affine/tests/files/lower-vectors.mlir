// ARGS: opt --lower-affine
// REFERENCE: same

func.func @shift(%b: memref<4x64xf32>, %row: index) {
  affine.for %i = 0 to 7 {
    %v = affine.vector_load %b[symbol(%row), %i * 8 + 8] : memref<4x64xf32>, vector<8xf32>
    affine.vector_store %v, %b[0, %i * 8] : memref<4x64xf32>, vector<8xf32>
  }
  return
}
