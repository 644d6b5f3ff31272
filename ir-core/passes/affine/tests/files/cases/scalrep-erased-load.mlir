// ARGS: opt --affine-scalrep
// A redundant load is replaced by another load that is itself about to be erased.
func.func @sum(%buf: memref<2xi32>, %go: i1) -> i32 {
  %five = arith.constant 5 : i32
  %first = affine.load %buf[1] : memref<2xi32>
  affine.store %five, %buf[0] : memref<2xi32>
  %second = affine.load %buf[1] : memref<2xi32>
  %third = scf.if %go -> i32 {
    %inner = affine.load %buf[1] : memref<2xi32>
    scf.yield %inner : i32
  } else {
    scf.yield %five : i32
  }
  %two = arith.addi %first, %second : i32
  %all = arith.addi %two, %third : i32
  return %all : i32
}
func.func @main() -> i32 {
  %buf = memref.alloca() : memref<2xi32>
  %nine = arith.constant 9 : i32
  %go = arith.constant true
  affine.store %nine, %buf[1] : memref<2xi32>
  %r = call @sum(%buf, %go) : (memref<2xi32>, i1) -> i32
  return %r : i32
}
