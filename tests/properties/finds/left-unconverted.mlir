// ARGS: opt --convert-arith-to-llvm
// A contraction needs its `arith` body, and a subscript must stay a symbol. Other ops are converted.
func.func @contraction(%a: memref<4xf32>, %sum: memref<f32>) {
  linalg.dot ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%sum : memref<f32>)
  return
}

func.func @subscript(%m: memref<8xindex>, %n: index) {
  affine.for %i = 0 to 4 {
    %one = arith.constant 1 : index
    %next = arith.addi %n, %one : index
    %twice = arith.addi %i, %i : index
    affine.store %twice, %m[symbol(%next)] : memref<8xindex>
  }
  return
}

func.func @uncountable() -> vector<4294967296x4294967296xi8> {
  %0 = arith.constant dense<0> : vector<4294967296x4294967296xi8>
  return %0 : vector<4294967296x4294967296xi8>
}
