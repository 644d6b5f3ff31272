memref.global "private" constant @primes : memref<2x2xi32> = dense<[[2, 3], [5, -7]]>

func.func @seven() -> i32 {
  %seven = arith.constant 7 : i32
  return %seven : i32
}

func.func @clamp(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %four = arith.constant 4 : i32
  %is_low = arith.cmpi slt, %x, %one : i32
  cf.cond_br %is_low, ^end(%one : i32), ^more
^more:
  %is_high = arith.cmpi sgt, %x, %four : i32
  cf.cond_br %is_high, ^high, ^end(%x : i32)
^high:
  return %four : i32
^end(%y: i32):
  %z = arith.minsi %y, %four : i32
  return %z : i32
}

func.func @fill(%m: memref<2xi32>, %k: i32) {
  %primes = memref.get_global @primes : memref<2x2xi32>
  affine.for %i = 0 to 2 {
    %p = affine.load %primes[1, %i] : memref<2x2xi32>
    %v = arith.muli %p, %k : i32
    affine.store %v, %m[%i] : memref<2xi32>
  }
  return
}

func.func @main(%n: i32) -> i32 {
  %m = memref.alloca() : memref<2xi32>
  %a = call @clamp(%n) : (i32) -> i32
  %twice = arith.addi %n, %n : i32
  %b = call @clamp(%twice) : (i32) -> i32
  call @fill(%m, %a) : (memref<2xi32>, i32) -> ()
  %x = affine.load %m[0] : memref<2xi32>
  call @fill(%m, %b) : (memref<2xi32>, i32) -> ()
  %y = affine.load %m[1] : memref<2xi32>
  %seven = call @seven() : () -> i32
  %small = arith.trunci %y : i32 to i8
  %index = arith.index_cast %small : i8 to index
  %wide = arith.index_cast %index : index to i32
  %0 = arith.muli %x, %seven : i32
  %1 = arith.addi %0, %wide : i32
  return %1 : i32
}
