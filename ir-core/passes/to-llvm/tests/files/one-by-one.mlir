// ARGS: opt --finalize-memref-to-llvm='index-bitwidth=32 use-aligned-alloc' --convert-arith-to-llvm=index-bitwidth=32 --convert-index-to-llvm=index-bitwidth=32 --convert-math-to-llvm --convert-func-to-llvm='index-bitwidth=32 use-bare-ptr-memref-call-conv' --convert-cf-to-llvm=index-bitwidth=32 --reconcile-unrealized-casts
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
