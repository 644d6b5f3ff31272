// ARGS: opt --canonicalize
// REFERENCE: same

func.func @cancelling(%a: i32, %b: i32) -> (i32, i32, i32, i32, i32) {
  %d = arith.subi %a, %b : i32
  %0 = arith.addi %b, %d : i32
  %1 = arith.subi %d, %a : i32
  %x = arith.xori %a, %b : i32
  %2 = arith.xori %a, %x : i32
  %p = arith.muli %a, %b overflow<nuw> : i32
  %3 = arith.divui %p, %b : i32
  %4 = arith.divsi %p, %b : i32
  return %0, %1, %2, %3, %4 : i32, i32, i32, i32, i32
}

func.func @merged_constants(%a: i32) -> (i32, i32, i32, i32) {
  %c3 = arith.constant 3 : i32
  %c10 = arith.constant 10 : i32
  %s = arith.subi %c10, %a overflow<nsw> : i32
  %0 = arith.subi %c3, %s overflow<nsw> : i32
  %1 = arith.addi %s, %c3 : i32
  %t = arith.subi %a, %c3 : i32
  %2 = arith.subi %t, %c10 : i32
  %m = arith.muli %c3, %a : i32
  %3 = arith.muli %m, %c10 : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

func.func @undefined_stays() -> (i8, i8, i8, i8) {
  %c0 = arith.constant 0 : i8
  %min = arith.constant -128 : i8
  %m1 = arith.constant -1 : i8
  %big = arith.constant 300.0 : f32
  %0 = arith.divui %min, %c0 : i8
  %1 = arith.divsi %min, %m1 : i8
  %2 = arith.shli %m1, %min : i8
  %3 = arith.fptosi %big : f32 to i8
  return %0, %1, %2, %3 : i8, i8, i8, i8
}

func.func @wide_and_shaped() -> (i128, i128, vector<2xi8>, vector<2xi1>, tensor<100000x100000xi32>) {
  %w = arith.constant -18446744073709551617 : i128
  %0, %1 = arith.mulsi_extended %w, %w : i128
  %v = arith.constant dense<[200, 3]> : vector<2xi8>
  %2, %3 = arith.addui_extended %v, %v : vector<2xi8>, vector<2xi1>
  %s = arith.constant dense<21> : tensor<100000x100000xi32>
  %4 = arith.addi %s, %s : tensor<100000x100000xi32>
  return %0, %1, %2, %3, %4 : i128, i128, vector<2xi8>, vector<2xi1>, tensor<100000x100000xi32>
}

func.func @floats(%a: f32, %b: f32) -> (f32, f32, f32, f16, f16, bf16) {
  %zero = arith.constant 0.0 : f32
  %tenth = arith.constant 0.1 : f32
  %third = arith.constant 0.333 : bf16
  %0 = arith.addf %a, %zero : f32
  %1 = arith.subf %a, %zero : f32
  %na = arith.negf %a : f32
  %nb = arith.negf %b : f32
  %2 = arith.divf %na, %nb : f32
  %3 = arith.truncf %tenth : f32 to f16
  %4 = arith.truncf %zero : f32 to f16
  %5 = arith.mulf %third, %third : bf16
  return %0, %1, %2, %3, %4, %5 : f32, f32, f32, f16, f16, bf16
}

func.func @casts(%a: i8, %b: i8) -> (i32, i16, i32, i1, index) {
  %u = arith.extui %a : i8 to i16
  %0 = arith.extsi %u : i16 to i32
  %x = arith.extsi %a : i8 to i32
  %y = arith.extsi %b : i8 to i32
  %1 = arith.trunci %x : i32 to i16
  %2 = arith.andi %x, %y : i32
  %3 = arith.cmpi eq, %x, %y : i32
  %4 = arith.index_cast %x : i32 to index
  return %0, %1, %2, %3, %4 : i32, i16, i32, i1, index
}

func.func @comparisons(%a: i16, %b: i16) -> (i1, i1, i1, i1) {
  %c5 = arith.constant 5 : i16
  %true = arith.constant true
  %half = arith.constant -4.5 : f32
  %0 = arith.cmpi slt, %c5, %a : i16
  %lt = arith.cmpi ult, %a, %b : i16
  %1 = arith.xori %lt, %true : i1
  %f = arith.sitofp %a : i16 to f32
  %2 = arith.cmpf ole, %f, %half : f32
  %g = arith.uitofp %a : i16 to f32
  %3 = arith.cmpf ogt, %g, %half : f32
  return %0, %1, %2, %3 : i1, i1, i1, i1
}

func.func @selects(%c: i1, %a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %poison = ub.poison : i32
  %0 = arith.select %c, %c0, %c1 : i32
  %inner = arith.select %c, %a, %b : i32
  %1 = arith.select %c, %inner, %c1 : i32
  %2 = arith.select %c, %poison, %b : i32
  %3 = arith.addi %a, %poison : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}
