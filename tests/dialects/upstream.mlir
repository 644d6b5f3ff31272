func.func @tosa(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xi1> {
  %0 = tosa.add %a, %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = tosa.abs %0 : (tensor<4xf32>) -> tensor<4xf32>
  %2 = tosa.reverse %1 {axis = 0 : i32} : (tensor<4xf32>) -> tensor<4xf32>
  %3 = tosa.greater %2, %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  return %3 : tensor<4xi1>
}
func.func @emitc(%i: i32) -> i32 {
  %0 = emitc.cmp lt, %i, %i : (i32, i32) -> i1
  %1 = emitc.call_opaque "make"(%i) {args = [0 : index]} : (i32) -> !emitc.opaque<"T">
  %2 = emitc.cast %1 : !emitc.opaque<"T"> to !emitc.ptr<i8>
  %3 = emitc.conditional %0, %i, %i : i32
  emitc.verbatim "done();"
  return %3 : i32
}
func.func @shape(%a: tensor<4xf32>, %s: !shape.shape) -> !shape.size {
  %0 = shape.shape_of %a : tensor<4xf32> -> !shape.shape
  %1 = shape.broadcast %0, %s : !shape.shape, !shape.shape -> !shape.shape
  %2 = shape.rank %1 : !shape.shape -> !shape.size
  %3 = shape.cstr_eq %0, %s : !shape.shape, !shape.shape
  %4 = shape.const_witness true
  %5 = shape.assuming_all %3, %4
  return %2 : !shape.size
}
