// ARGS: opt --lower-scf-to-calyx=top-level-function=fine
func.func @fine() {
  return
}
func.func @tensor(%t: tensor<4xi32>) {
  return
}
func.func @dynamic(%m: memref<?xi32>) {
  return
}
func.func @unknown_op(%x: f32) -> f32 {
  %y = math.exp %x : f32
  return %y : f32
}
func.func @cycle() {
  cf.br ^again
^again:
  cf.br ^again
}
func.func @recursive() {
  call @recursive() : () -> ()
  return
}
func.func @wide() -> index {
  %big = arith.constant 5000000000 : index
  return %big : index
}
func.func private @pair(%a: memref<1xi8>, %b: memref<1xi8>) {
  return
}
func.func @aliased(%m: memref<1xi8>) {
  call @pair(%m, %m) : (memref<1xi8>, memref<1xi8>) -> ()
  return
}
