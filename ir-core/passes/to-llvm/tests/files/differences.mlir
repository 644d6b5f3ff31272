// ARGS: opt --convert-to-llvm --split-input-file --allow-unregistered-dialect
// Negating the dividend would overflow for the least number.
func.func @rounding(%a: index, %b: index) -> (index, index) {
  %0 = index.ceildivs %a, %b
  %1 = index.floordivs %a, %b
  return %0, %1 : index, index
}
func.func @unreachable(%n: index) -> index {
  return %n : index
^dead(%i: index):
  return %i : index
}
func.func @one_block(%c: i1) {
  scf.if %c {
    cf.assert %c, "stays"
  }
  return
}
func.func @pinned(%c: i1, %n: index) {
  %t = "my.tensor"() : () -> tensor<2xf32>
  cf.cond_br %c, ^a(%n : index), ^b(%t : tensor<2xf32>)
^b(%u: tensor<2xf32>):
  cf.br ^a(%n : index)
^a(%i: index):
  return
}
// -----
func.func private @free(!llvm.ptr)
func.func @memory(%far: memref<f32, 1>, %back: memref<f32>, %shape: memref<1xi32>, %i: index) -> f32 {
  memref.dealloc %far : memref<f32, 1>
  %0 = memref.generic_atomic_rmw %back[] : memref<f32> {
  ^bb0(%old: f32):
    %new = arith.mulf %old, %old : f32
    memref.atomic_yield %new : f32
  }
  %1 = memref.reshape %back(%shape) : (memref<f32>, memref<1xi32>) -> memref<?xf32>
  %2 = memref.reinterpret_cast %1 to offset: [1], sizes: [2], strides: [-1] : memref<?xf32> to memref<2xf32, strided<[-1], offset: 1>>
  %3 = memref.load %2[%i] : memref<2xf32, strided<[-1], offset: 1>>
  return %3 : f32
}
// -----
func.func private @malloc(f32)
func.func @clash() {
  %0 = memref.alloc() : memref<f32>
  return
}
