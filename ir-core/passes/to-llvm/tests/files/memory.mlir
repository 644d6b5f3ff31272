// ARGS: opt --convert-to-llvm --allow-unregistered-dialect --split-input-file
// REFERENCE: same
memref.global "private" constant @table : memref<2xindex> = dense<[1, 2]> {alignment = 16}
memref.global @scalar : memref<f32> = dense<1.0>
memref.global @blank : memref<2x3xf32, 1> = uninitialized
memref.global "private" @elsewhere : memref<2xf32>
func.func @memory(%n: index, %x: f32) {
  %0 = memref.alloc(%n) : memref<2x?xf32>
  %1 = memref.alloc() {alignment = 64} : memref<f32, 1>
  %2 = memref.alloca() : memref<4xf32>
  %3 = memref.get_global @table : memref<2xindex>
  %4 = memref.load %0[%n, %n] {nontemporal = true} : memref<2x?xf32>
  memref.store %x, %1[] {alignment = 4} : memref<f32, 1>
  %5 = memref.alloc() : memref<vector<2xf32>>
  memref.dealloc %0 : memref<2x?xf32>
  return
}
// -----
func.func @queries(%m: memref<?xf32, strided<[2], offset: ?>>, %n: index, %x: f32, %u: memref<*xf32>) {
  memref.prefetch %m[%n], read, locality<1>, data : memref<?xf32, strided<[2], offset: ?>>
  %0 = memref.atomic_rmw maximumf %x, %m[%n] : (f32, memref<?xf32, strided<[2], offset: ?>>) -> f32
  %1 = memref.dim %m, %n : memref<?xf32, strided<[2], offset: ?>>
  %2 = memref.dim %u, %n : memref<*xf32>
  %3 = memref.rank %u : memref<*xf32>
  %4 = memref.extract_aligned_pointer_as_index %u : memref<*xf32> -> index
  %5:4 = memref.extract_strided_metadata %m : memref<?xf32, strided<[2], offset: ?>> -> memref<f32>, index, index, index
  %6 = memref.assume_alignment %m, 16 : memref<?xf32, strided<[2], offset: ?>>
  %7:2 = memref.distinct_objects %m, %5#0 : memref<?xf32, strided<[2], offset: ?>>, memref<f32>
  memref.dealloc %u : memref<*xf32>
  return
}
func.func @regions(%m: memref<2xi32>, %n: index) -> i32 {
  %0 = memref.generic_atomic_rmw %m[%n] : memref<2xi32> {
  ^bb0(%old: i32):
    %new = arith.addi %old, %old : i32
    memref.atomic_yield %new : i32
  }
  %1 = memref.alloca_scope -> i32 {
    memref.alloca_scope.return %0 : i32
  }
  return %1 : i32
}
