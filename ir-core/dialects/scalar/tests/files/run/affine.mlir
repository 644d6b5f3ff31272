// ARGS: run - "[1, 2, 3, 4, 5]" -7
func.func @main(%m: memref<5xf32>, %n: index) -> (memref<5xf32>, f32, vector<2xf32>, index, index, index, complex<f32>) {
  // Running sums, at the even positions only.
  // CHECK: [1.0, 2.0, 4.0, 4.0, 9.0]
  affine.for %i = 2 to 5 {
    affine.if affine_set<(i) : (i mod 2 == 0)>(%i) {
      %a = affine.load %m[%i - 2] : memref<5xf32>
      %b = affine.load %m[%i] : memref<5xf32>
      %sum = arith.addf %a, %b : f32
      affine.store %sum, %m[%i] : memref<5xf32>
    }
  }
  // CHECK-NEXT: 8.0
  %0 = affine.parallel (%i) = (max(0, 1)) to (min(9, 3)) reduce ("mulf") -> f32 {
    %a = affine.load %m[%i] : memref<5xf32>
    affine.yield %a : f32
  }
  // CHECK-NEXT: [4.0, 9.0]
  %1 = affine.vector_load %m[3] : memref<5xf32>, vector<2xf32>
  // CHECK-NEXT: -3
  // CHECK-NEXT: 2
  %2, %3 = affine.delinearize_index %n into (3) : index, index
  // CHECK-NEXT: -7
  %4 = affine.linearize_index [%2, %3] by (3) : index
  // CHECK-NEXT: (0.0, 128.0)
  %z = complex.create %0, %0 : complex<f32>
  %5 = complex.mul %z, %z : complex<f32>
  return %m, %0, %1, %2, %3, %4, %5 : memref<5xf32>, f32, vector<2xf32>, index, index, index, complex<f32>
}
