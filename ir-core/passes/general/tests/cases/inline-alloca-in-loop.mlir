// Inlining moves a stack allocation into a loop, so the stack overflows.
func.func private @bump(%x: i32, %size: index) -> i32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %scratch = memref.alloca(%size) : memref<?xi32>
  memref.store %x, %scratch[%c0] : memref<?xi32>
  %back = memref.load %scratch[%c0] : memref<?xi32>
  %y = arith.addi %back, %one : i32
  return %y : i32
}
func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  %end = arith.constant 100000 : i32
  %size = arith.constant 256 : index
  cf.br ^loop(%zero : i32)
^loop(%n: i32):
  %next = call @bump(%n, %size) : (i32, index) -> i32
  %more = arith.cmpi ult, %next, %end : i32
  cf.cond_br %more, ^loop(%next : i32), ^done
^done:
  return %next : i32
}
