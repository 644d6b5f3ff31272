// ARGS: opt --allow-unregistered-dialect
// REFERENCE: same
!pair = tuple<i1, f32>
"t.scalars"() {a = [i0, i1, si8, ui64, i16777215, index, none, bf16, f16, tf32, f32, f64, f80, f128]} : () -> ()
"t.small"() {a = [f4E2M1FN, f6E2M3FN, f6E3M2FN, f8E5M2, f8E4M3, f8E4M3FN, f8E5M2FNUZ, f8E4M3FNUZ, f8E4M3B11FNUZ, f8E3M4, f8E8M0FNU]} : () -> ()
"t.composite"() {a = [complex<f32>, tuple<>, !pair, () -> (), (i1) -> ((i1) -> i1), (i1, i2) -> (i3, i4)]} : () -> ()
"t.vectors"() {a = [vector<f32>, vector<2x[4]xi1>, vector<[2] x 3 x index>]} : () -> ()
"t.tensors"() {a = [tensor<*xf32>, tensor<0x0x4xf32>, tensor<0xf32>, tensor<?x4xvector<2xi8>, "csr">, tensor<2x!x.y, 1>]} : () -> ()
"t.memrefs"() {a = [memref<*xf32, 2>, memref<4xf32, 0>, memref<4xf32, affine_map<(i) -> (i)>, 1 : i32>, memref<f32, "host">]} : () -> ()
"t.layouts"() {a = [memref<4x?xf32, strided<[?, -1], offset: ?>>, memref<4xmemref<i1>, affine_map<(i)[s] -> (i + s)>, 3>]} : () -> ()
"t.opaque"() {a = [!x.y, !x.y<(a) -> [b], "c>">, !x<"free text">, !x<y<z>>, !x<>]} : () -> ()
"t.long"() {a = tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1>} : () -> ()
