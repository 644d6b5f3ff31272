// Values that are swapped, handed down, repeated, needed late, and never changed.
func.func @main(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %five = arith.constant 5 : i32
  %trips = arith.index_cast %n : i32 to index
  %r:6 = affine.for %i = 0 to %trips iter_args(%a = %zero, %b = %one, %c = %five, %d = %n, %e = %one, %f = %five)
      -> (i32, i32, i32, i32, i32, i32) {
    %k = arith.index_cast %i : index to i32
    %square = arith.muli %k, %k : i32
    %cube = arith.muli %square, %k : i32
    %sum = arith.addi %a, %b : i32
    %late = arith.addi %cube, %c : i32
    %all = arith.addi %late, %sum : i32
    %mixed = arith.xori %d, %e : i32
    affine.yield %b, %sum, %all, %all, %mixed, %n : i32, i32, i32, i32, i32, i32
  }
  %p:2 = affine.for %i = -2 to %trips step 2 iter_args(%x = %r#2, %y = %r#0) -> (i32, i32) {
    %product = arith.muli %x, %five : i32
    %next = arith.addi %product, %y : i32
    affine.yield %next, %x : i32, i32
  }
  %0 = arith.addi %p#0, %r#1 : i32
  %1 = arith.muli %0, %five : i32
  %2 = arith.addi %1, %r#3 : i32
  %3 = arith.xori %2, %r#4 : i32
  %4 = arith.subi %3, %r#5 : i32
  %5 = arith.addi %4, %p#1 : i32
  return %5 : i32
}
