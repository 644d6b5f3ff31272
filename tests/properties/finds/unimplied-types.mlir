// ARGS: opt --allow-unregistered-dialect --verify-roundtrip
// Each op is valid, but its custom syntax would imply another type, or leave out an op.
func.func @counts(%m: memref<f32>, %tag: memref<i32>, %n: index, %narrow: i32) {
  "affine.dma_start"(%m, %m, %tag, %n, %n, %narrow)
    {src_map = affine_map<() -> ()>, dst_map = affine_map<() -> ()>, tag_map = affine_map<() -> ()>}
    : (memref<f32>, memref<f32>, memref<i32>, index, index, i32) -> ()
  "affine.dma_wait"(%tag, %narrow) {tag_map = affine_map<() -> ()>} : (memref<i32>, i32) -> ()
  affine.dma_wait %tag[], %n : memref<i32>
  return
}

func.func @vectors(%v: vector<2xf32>, %mask: vector<2xi1>, %other: i32) {
  %0 = "llvm.shufflevector"(%v, %v) <{mask = array<i32: 0>}> : (vector<2xf32>, vector<2xf32>) -> vector<3xi16>
  %1 = "vector.mask"(%mask, %other) ({
    vector.yield %v : vector<2xf32>
  }) : (vector<2xi1>, i32) -> vector<2xf32>
  return
}

func.func @loops(%n: index, %wide: i64, %x: i32) {
  %0 = "scf.parallel"(%n, %n, %n, %wide) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> ({
  ^bb0(%i: index):
    scf.reduce(%x : i32) {
    ^bb0(%a: i32, %b: i32):
      scf.reduce.return %a : i32
    }
  }) : (index, index, index, i64) -> i32
  scf.forall (%i) in (%n) {
    scf.forall.in_parallel {
      "toy.combine"(%i) : (index) -> ()
    }
  }
  return
}

func.func @move(%to: !cir.ptr<!cir.bool>, %from: !cir.ptr<!cir.void>, %n: !cir.int<u, 64>) {
  "cir.libc.memmove"(%to, %from, %n) : (!cir.ptr<!cir.bool>, !cir.ptr<!cir.void>, !cir.int<u, 64>) -> ()
  return
}
