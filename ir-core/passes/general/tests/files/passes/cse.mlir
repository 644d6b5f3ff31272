// ARGS: opt --cse --allow-unregistered-dialect
// REFERENCE: same
func.func @dominance(%c: i1, %x: i32, %y: i32) -> (i32, i32) {
  %a = arith.addi %x, %y : i32
  %dead = arith.muli %x, %x : i32
  cf.cond_br %c, ^left, ^right
^left:
  %b = arith.addi %y, %x : i32
  %l = arith.subi %b, %y : i32
  return %b, %l : i32, i32
^right:
  %r = arith.subi %a, %y : i32
  %s = arith.subi %y, %a : i32
  return %r, %s : i32, i32
}
func.func @memory(%m: memref<i32>) -> (i32, i32, i32, i32, memref<i32>, memref<i32>) {
  %a = memref.load %m[] : memref<i32>
  %p = memref.alloc() : memref<i32>
  %q = memref.alloc() : memref<i32>
  %b = memref.load %m[] : memref<i32>
  memref.store %a, %p[] : memref<i32>
  %c = memref.load %m[] : memref<i32>
  "x.unknown"() : () -> ()
  %d = memref.load %m[] : memref<i32>
  return %a, %b, %c, %d, %p, %q : i32, i32, i32, i32, memref<i32>, memref<i32>
}
func.func @regions(%n: index) -> (index, index, index) {
  %a = scf.for %i = %n to %n step %n iter_args(%s = %n) -> index {
    %t = arith.subi %s, %i : index
    scf.yield %t : index
  }
  %b = scf.for %i = %n to %n step %n iter_args(%s = %n) -> index {
    %t = arith.subi %s, %i : index
    scf.yield %t : index
  }
  %c = scf.for %i = %n to %n step %n iter_args(%s = %n) -> index {
    %t = arith.subi %i, %s : index
    scf.yield %t : index
  }
  return %a, %b, %c : index, index, index
}
