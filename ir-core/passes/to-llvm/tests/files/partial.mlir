// ARGS: opt --convert-func-to-llvm --convert-arith-to-llvm
// REFERENCE: same
func.func @fill(%out: memref<4x2xf32>, %n: index, %x: f32) {
  %zero = arith.constant 0 : index
  %one = index.constant 1
  %spare = memref.alloc(%n) : memref<?xf32>
  cf.br ^test(%zero : index)
^test(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^step, ^end
^step:
  %root = math.sqrt %x : f32
  memref.store %root, %out[%i, %one] : memref<4x2xf32>
  %next = index.add %i, %one
  cf.br ^test(%next : index)
^end:
  memref.dealloc %spare : memref<?xf32>
  return
}
