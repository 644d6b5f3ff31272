// ARGS: opt --lower-affine --split-input-file
func.func @subscripts(%m: memref<4x4xf32>, %tag: memref<1xi32>, %n: index) {
  affine.dma_start %m[0], %m[0, 0], %tag[0], %n : memref<4x4xf32>, memref<4x4xf32>, memref<1xi32>
  return
}

// -----

func.func @count(%tag: memref<1xi32>, %n: i32) {
  "affine.dma_wait"(%tag, %n) {tag_map = affine_map<() -> (0)>} : (memref<1xi32>, i32) -> ()
  return
}
