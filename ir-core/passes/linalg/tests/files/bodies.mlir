// ARGS: opt --linalg-generalize-named-ops --mlir-print-local-scope
// REFERENCE: same

func.func @convert0(%a: memref<2xi8>, %b: memref<2xi32>) {
  linalg.copy ins(%a : memref<2xi8>) outs(%b : memref<2xi32>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%a : memref<2xi8>) outs(%b : memref<2xi32>)
  return
}

func.func @convert1(%a: memref<2xi64>, %b: memref<2xi16>) {
  linalg.copy ins(%a : memref<2xi64>) outs(%b : memref<2xi16>)
  return
}

func.func @convert2(%a: memref<2xi32>, %b: memref<2xf32>) {
  linalg.copy ins(%a : memref<2xi32>) outs(%b : memref<2xf32>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%a : memref<2xi32>) outs(%b : memref<2xf32>)
  return
}

func.func @convert3(%a: memref<2xf32>, %b: memref<2xi8>) {
  linalg.copy ins(%a : memref<2xf32>) outs(%b : memref<2xi8>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%a : memref<2xf32>) outs(%b : memref<2xi8>)
  return
}

func.func @convert4(%a: memref<2xf16>, %b: memref<2xf32>) {
  linalg.copy ins(%a : memref<2xf16>) outs(%b : memref<2xf32>)
  return
}

func.func @convert5(%a: memref<2xf64>, %b: memref<2xf32>) {
  linalg.copy ins(%a : memref<2xf64>) outs(%b : memref<2xf32>)
  return
}

func.func @convert6(%a: memref<2xindex>, %b: memref<2xi32>) {
  linalg.copy ins(%a : memref<2xindex>) outs(%b : memref<2xi32>)
  return
}

func.func @convert7(%a: memref<2xf32>, %b: memref<2xcomplex<f64>>) {
  linalg.copy ins(%a : memref<2xf32>) outs(%b : memref<2xcomplex<f64>>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%a : memref<2xf32>) outs(%b : memref<2xcomplex<f64>>)
  return
}

func.func @convert8(%a: memref<2xi8>, %b: memref<2xcomplex<f32>>) {
  linalg.copy ins(%a : memref<2xi8>) outs(%b : memref<2xcomplex<f32>>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%a : memref<2xi8>) outs(%b : memref<2xcomplex<f32>>)
  return
}

func.func @convert9(%a: memref<2xcomplex<f64>>, %b: memref<2xcomplex<f32>>) {
  linalg.copy ins(%a : memref<2xcomplex<f64>>) outs(%b : memref<2xcomplex<f32>>)
  return
}

func.func @functions0(%a: memref<2xf32>, %b: memref<2xf32>) {
  linalg.abs ins(%a : memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.ceil ins(%a : memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.erf ins(%a : memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.exp ins(%a : memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.floor ins(%a : memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.log ins(%a : memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.negf ins(%a : memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.reciprocal ins(%a : memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.round ins(%a : memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.rsqrt ins(%a : memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.sqrt ins(%a : memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.square ins(%a : memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.tanh ins(%a : memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.add ins(%a, %a : memref<2xf32>, memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.sub ins(%a, %a : memref<2xf32>, memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.mul ins(%a, %a : memref<2xf32>, memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.div ins(%a, %a : memref<2xf32>, memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.max ins(%a, %a : memref<2xf32>, memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.min ins(%a, %a : memref<2xf32>, memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.powf ins(%a, %a : memref<2xf32>, memref<2xf32>) outs(%b : memref<2xf32>)
  return
}

func.func @functions1(%a: memref<2xi32>, %b: memref<2xi32>) {
  linalg.add ins(%a, %a : memref<2xi32>, memref<2xi32>) outs(%b : memref<2xi32>)
  linalg.sub ins(%a, %a : memref<2xi32>, memref<2xi32>) outs(%b : memref<2xi32>)
  linalg.mul ins(%a, %a : memref<2xi32>, memref<2xi32>) outs(%b : memref<2xi32>)
  linalg.div ins(%a, %a : memref<2xi32>, memref<2xi32>) outs(%b : memref<2xi32>)
  linalg.div_unsigned ins(%a, %a : memref<2xi32>, memref<2xi32>) outs(%b : memref<2xi32>)
  linalg.max ins(%a, %a : memref<2xi32>, memref<2xi32>) outs(%b : memref<2xi32>)
  linalg.min ins(%a, %a : memref<2xi32>, memref<2xi32>) outs(%b : memref<2xi32>)
  return
}

func.func @functions2(%a: memref<2xi1>, %b: memref<2xi1>) {
  linalg.add ins(%a, %a : memref<2xi1>, memref<2xi1>) outs(%b : memref<2xi1>)
  linalg.mul ins(%a, %a : memref<2xi1>, memref<2xi1>) outs(%b : memref<2xi1>)
  linalg.select ins(%a, %a, %a : memref<2xi1>, memref<2xi1>, memref<2xi1>) outs(%b : memref<2xi1>)
  return
}

func.func @functions3(%a: memref<2xcomplex<f32>>, %b: memref<2xcomplex<f32>>) {
  linalg.add ins(%a, %a : memref<2xcomplex<f32>>, memref<2xcomplex<f32>>) outs(%b : memref<2xcomplex<f32>>)
  linalg.sub ins(%a, %a : memref<2xcomplex<f32>>, memref<2xcomplex<f32>>) outs(%b : memref<2xcomplex<f32>>)
  linalg.mul ins(%a, %a : memref<2xcomplex<f32>>, memref<2xcomplex<f32>>) outs(%b : memref<2xcomplex<f32>>)
  linalg.div ins(%a, %a : memref<2xcomplex<f32>>, memref<2xcomplex<f32>>) outs(%b : memref<2xcomplex<f32>>)
  return
}

func.func @random(%least: f64, %most: f64, %seed: i32, %m: memref<2x3xf32>) {
  linalg.fill_rng_2d ins(%least, %most, %seed : f64, f64, i32) outs(%m : memref<2x3xf32>)
  return
}
