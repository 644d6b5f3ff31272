// ARGS: opt --canonicalize --allow-unregistered-dialect --mlir-print-local-scope
// REFERENCE: same
func.func @compose(%m: memref<64xf32>, %n: index, %x: f32) {
  %c4 = arith.constant 4 : index
  %loose = memref.cast %m : memref<64xf32> to memref<?xf32>
  %end = affine.apply affine_map<(d0) -> (d0 + 2)>(%n)
  affine.for %i = 0 to %end step 4 {
    affine.for %j = 0 to %c4 {
      %flat = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%i, %j)
      affine.store %x, %loose[%flat floordiv 4 + %j mod 8] : memref<?xf32>
      affine.for %k = 0 to min affine_map<(d0) -> (d0 + 9, 7)>(%j) {
        affine.if affine_set<(d0, d1) : (d0 - d1 >= 0)>(%flat, %c4) {
          "use"(%k) : (index) -> ()
        } else {
        }
      }
    }
  }
  return
}

func.func @extremes(%a: index, %b: index) -> (index, index, index) {
  %c3 = arith.constant 3 : index
  %inner = affine.min affine_map<(d0) -> (d0 * 2, 16, 16)>(%a)
  %outer = affine.min affine_map<(d0, d1) -> (d1 + 1, d0)>(%inner, %b)
  %constant = affine.max affine_map<(d0) -> (d0 * 2, 5)>(%c3)
  %single = affine.max affine_map<(d0) -> (d0 - 1)>(%a)
  return %outer, %constant, %single : index, index, index
}

func.func @idle_loops(%a: i32, %b: i32, %n: index) -> (i32, i32, i32) {
  %never = affine.for %i = 3 to 3 iter_args(%v = %a) -> i32 {
    affine.yield %b : i32
  }
  %always = affine.for %i = 0 to 3 iter_args(%v = %a) -> i32 {
    affine.yield %b : i32
  }
  %perhaps = affine.for %i = 0 to %n iter_args(%v = %a) -> i32 {
    affine.yield %b : i32
  }
  return %never, %always, %perhaps : i32, i32, i32
}

func.func @bases(%i: index, %j: index, %k: index) -> (index, index, index, index, index, index) {
  %flat = affine.linearize_index disjoint [%i, %j] by (3, 32) : index
  %split:3 = affine.delinearize_index %flat into (3, 4, 8) : index, index, index
  %parts:3 = affine.delinearize_index %k into (2, 5, 7) : index, index, index
  %joined = affine.linearize_index [%i, %parts#1, %parts#2] by (9, 5, 7) : index
  %two:2 = affine.delinearize_index %j into (6) : index, index
  %whole = affine.apply affine_map<()[s0, s1] -> (s0 * 6 + s1 + 1)>()[%two#0, %two#1]
  %unit:2 = affine.delinearize_index %i into (1) : index, index
  return %split#0, %split#1, %split#2, %joined, %whole, %unit#1 : index, index, index, index, index, index
}
