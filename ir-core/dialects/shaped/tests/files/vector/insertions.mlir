// ARGS: opt --canonicalize

// As in MLIR, a part of the wrong size passes the verifier. Nothing may be made of it.
// CHECK-LABEL: @misfit
// CHECK-NEXT: vector.insert
// CHECK-NEXT: vector.insert
// CHECK-NEXT: vector.extract
func.func @misfit(%part: vector<3xf32>, %row: vector<1x4xf32>, %rows: vector<2x4xf32>) -> (vector<1x4xf32>, f32) {
  %0 = vector.insert %part, %row[0] : vector<3xf32> into vector<1x4xf32>
  %1 = vector.insert %part, %rows[0] : vector<3xf32> into vector<2x4xf32>
  %2 = vector.extract %1[0, 3] : f32 from vector<2x4xf32>
  return %0, %2 : vector<1x4xf32>, f32
}

// CHECK-LABEL: @constants
// CHECK-NEXT: arith.constant dense<{{\[}}[0, 0], [7, 7], [0, -3]]> : vector<3x2xi12>
func.func @constants() -> vector<3x2xi12> {
  %zeros = arith.constant dense<0> : vector<3x2xi12>
  %sevens = arith.constant dense<7> : vector<2xi12>
  %last = arith.constant -3 : i12
  %0 = vector.insert %sevens, %zeros[1] : vector<2xi12> into vector<3x2xi12>
  %1 = vector.insert %last, %0[2, 1] : i12 into vector<3x2xi12>
  return %1 : vector<3x2xi12>
}
