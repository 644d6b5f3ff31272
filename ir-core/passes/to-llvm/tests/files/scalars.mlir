// ARGS: opt --convert-to-llvm --allow-unregistered-dialect --split-input-file
// REFERENCE: same
func.func @integers(%a: i32, %b: i32, %i: index, %c: i1, %w: i128) {
  %0 = arith.addi %a, %b overflow<nsw> {note} : i32
  %1 = arith.divsi %a, %b exact : i32
  %2:2 = arith.addui_extended %a, %b : i32, i1
  %3:2 = arith.mulsi_extended %a, %b : i32
  %4 = arith.ceildivsi %a, %b : i32
  %5 = arith.ceildivui %a, %b : i32
  %6 = arith.floordivsi %a, %b : i32
  %7 = arith.index_cast %a : i32 to index
  %8 = arith.index_castui %i : index to i64
  %9 = arith.cmpi ult, %i, %7 {note} : index
  %10 = arith.select %c, %i, %7 : index
  %11 = arith.trunci %w overflow<nuw> : i128 to i8
  %12 = arith.constant {note} 4 : index
  %13 = arith.maxsi %a, %b : i32
  %14 = ub.poison : index
  %15 = arith.constant dense<1> : vector<2xindex>
  %16 = arith.constant dense<1> : vector<i32>
  %17 = arith.constant dense<1> : tensor<2xi32>
  ub.unreachable
}
func.func @floats(%a: f32, %b: f32, %s: f8E5M2, %n: i32, %t: tf32) {
  %0 = arith.addf %a, %b fastmath<nnan,reassoc> : f32
  %1 = arith.cmpf ult, %a, %b fastmath<fast> : f32
  %2 = arith.truncf %a downward : f32 to f16
  %3 = arith.extf %a fastmath<fast> : f32 to f64
  %4 = arith.addf %s, %s : f8E5M2
  %5 = arith.constant 1.0 : f8E5M2
  %6 = arith.bitcast %s : f8E5M2 to i8
  %7 = arith.extf %s : f8E5M2 to f32
  %8 = math.expm1 %a fastmath<fast> : f32
  %9 = math.log1p %a : f32
  %10 = math.rsqrt %a : f32
  %11:2 = math.sincos %a : f32
  %12 = math.isnan %a : f32
  %13 = math.isfinite %a : f32
  %14 = math.isinf %a : f32
  %15 = math.absi %n : i32
  %16 = math.ctlz %n : i32
  %17 = math.fpowi %a, %n : f32, i32
  %18 = math.atan2 %a, %b : f32
  %19 = math.erf %a : f32
  %20 = arith.addf %t, %t : tf32
  %21 = arith.cmpf oeq, %s, %s : f8E5M2
  %22 = arith.select %1, %s, %5 : f8E5M2
  %23 = math.isnormal %a : f32
  %24 = math.sqrt %s : f8E5M2
  return
}
func.func @vectors(%a: vector<2x3xf32>, %i: vector<2x3xindex>, %v: vector<4xi8>, %c: i1) {
  %0 = arith.mulf %a, %a : vector<2x3xf32>
  %1 = math.rsqrt %a : vector<2x3xf32>
  %2 = arith.index_cast %i : vector<2x3xindex> to vector<2x3xi8>
  %3:2 = arith.mului_extended %v, %v : vector<4xi8>
  %4 = arith.select %c, %a, %0 : vector<2x3xf32>
  %5 = arith.ceildivui %v, %v : vector<4xi8>
  return
}
func.func @indices(%a: index, %b: index, %n: i8) {
  %1 = index.ceildivu %a, %b
  %3 = index.cmp sle(%a, %b)
  %4 = index.sizeof
  %5 = index.constant 3
  %6 = index.bool.constant true
  %7 = index.casts %n : i8 to index
  %8 = index.maxu %a, %b
  return
}
func.func @complex(%x: f32, %z: complex<f32>) -> f32 {
  %0 = complex.create %x, %x : complex<f32>
  %1 = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %2 = complex.mul %0, %z fastmath<nnan> : complex<f32>
  %3 = complex.sub %2, %1 : complex<f32>
  %4 = complex.im %3 : complex<f32>
  return %4 : f32
}
func.func @folds(%a: i32) -> (i32, i32, i32) {
  %zero = arith.constant 0 : i32
  %four = arith.constant 4 : i32
  %0 = arith.addi %zero, %a : i32
  %1 = arith.muli %four, %four : i32
  %2 = arith.floordivsi %0, %four : i32
  return %0, %1, %2 : i32, i32, i32
}
