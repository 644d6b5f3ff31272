// Conditional accesses, and signed division with every combination of signs.
func.func @main(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %big = arith.constant 17 : i32
  %trips = arith.index_cast %n : i32 to index
  %cell = memref.alloca() : memref<i32>
  affine.store %n, %cell[] : memref<i32>
  %sum = affine.for %i = 0 to %trips iter_args(%s = %two) -> i32 {
    %k = arith.index_cast %i : index to i32
    %divisor = arith.subi %k, %two : i32
    %dividend = arith.subi %big, %s : i32
    %is_safe = arith.cmpi ne, %divisor, %zero : i32
    %term = scf.if %is_safe -> i32 {
      %q = arith.divsi %dividend, %divisor : i32
      %r = arith.remsi %dividend, %divisor : i32
      affine.if affine_set<(d0) : (d0 - 4 >= 0)>(%i) {
        affine.store %r, %cell[] : memref<i32>
      }
      %both = arith.addi %q, %r : i32
      scf.yield %both : i32
    } else {
      %old = affine.load %cell[] : memref<i32>
      scf.yield %old : i32
    }
    %shifted = arith.shli %s, %two : i32
    %next = arith.subi %shifted, %term : i32
    affine.yield %next : i32
  }
  %last = affine.load %cell[] : memref<i32>
  %rest = arith.remsi %n, %big : i32
  %0 = arith.addi %sum, %last : i32
  %1 = arith.addi %0, %rest : i32
  return %1 : i32
}
