// ARGS: opt --convert-to-llvm --allow-unregistered-dialect --split-input-file
// REFERENCE: same
func.func private @outside(memref<?xf32> {llvm.noalias, my.note}, index) -> (index, f32) attributes {llvm.emit_c_interface}
func.func @calls(%m: memref<?xf32>, %i: index {my.note}) -> (index {my.first}, f32) attributes {llvm.emit_c_interface, my.note} {
  %0:2 = call @outside(%m, %i) {my.note} : (memref<?xf32>, index) -> (index, f32)
  %f = constant @plain : (index) -> index
  %1 = call_indirect %f(%0#0) : (index) -> index
  return %1, %0#1 : index, f32
}
func.func private @plain(%i: index) -> (index {my.note}) attributes {llvm.linkage = #llvm.linkage<internal>, llvm.readnone, no_inline} {
  %c = "my.test"(%i) : (index) -> i1
  %n = "my.number"() : () -> index
  %k = "my.number"() : () -> i32
  cf.assert %c, "fails"
  cf.cond_br %c weights([1, 2]), ^a(%n : index), ^b
^a(%x: index):
  "my.use"(%x) : (index) -> ()
  cf.switch %k : i32, [default: ^b, 4: ^a(%x : index)]
^b:
  return %n : index
}
// -----
func.func @unranked(%m: memref<*xf32>) -> memref<*xf32> {
  %0 = call @unranked(%m) : (memref<*xf32>) -> memref<*xf32>
  return %0 : memref<*xf32>
}
func.func @tensors(%t: tensor<2xf32>, %i: index) -> index {
  %0 = arith.addi %i, %i : index
  cf.br ^next(%0 : index)
^next(%j: index):
  return %j : index
}
func.func @bare(%m: memref<2xf32>) -> memref<2xf32> attributes {llvm.bareptr} {
  %0 = call @bare(%m) : (memref<2xf32>) -> memref<2xf32>
  return %0 : memref<2xf32>
}
func.func @unused(%m: memref<f32>, %c: complex<f32>) attributes {func.varargs = true} {
  return
}
// -----
func.func private @hidden(%m: memref<*xf32>, %n: i32) -> (i32 {my.note}) attributes {llvm.emit_c_interface} {
  %c = arith.cmpi eq, %n, %n : i32
  cf.assert %c, "first"
  cf.assert %c, "zweite Prüfung"
  return %n : i32
}
