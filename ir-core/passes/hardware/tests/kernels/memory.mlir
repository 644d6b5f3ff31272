// A nest, a memory of indices, and loops that read what earlier iterations wrote.
func.func @main(%n: i32) -> i32 {
  %three = arith.constant 3 : index
  %trips = arith.index_cast %n : i32 to index
  %grid = memref.alloca() : memref<3x10xindex>
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to 10 {
      %v = arith.addi %i, %j : index
      affine.store %v, %grid[%i, %j] : memref<3x10xindex>
    }
  }
  affine.for %j = 0 to %trips {
    %x = affine.load %grid[1, %j] : memref<3x10xindex>
    %y = arith.muli %x, %three : index
    affine.store %y, %grid[1, %j + 2] : memref<3x10xindex>
  }
  affine.for %j = 0 to %trips {
    %x = affine.load %grid[1, %j + 1] : memref<3x10xindex>
    %y = affine.load %grid[2, %j floordiv 2] : memref<3x10xindex>
    %z = arith.subi %y, %x : index
    affine.store %z, %grid[2, %j] : memref<3x10xindex>
  }
  %hash = affine.for %j = 0 to 10 iter_args(%h = %three) -> index {
    %x = affine.load %grid[1, %j] : memref<3x10xindex>
    %y = affine.load %grid[2, %j] : memref<3x10xindex>
    %0 = arith.muli %h, %three : index
    %1 = arith.addi %0, %x : index
    %2 = arith.xori %1, %y : index
    affine.yield %2 : index
  }
  %result = arith.index_cast %hash : index to i32
  return %result : i32
}
