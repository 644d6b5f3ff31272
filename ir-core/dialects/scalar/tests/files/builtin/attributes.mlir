// ARGS: opt --allow-unregistered-dialect
// REFERENCE: same
"t.ints"() {a = [255 : i8, -128 : si8, 255 : ui8, 0 : i0, 1 : ui1, -1 : si1, 1 : i1, 0x7F, -1 : index, -170141183460469231731687303715884105728 : i128]} : () -> ()
"t.floats"() {a = [0.0, -0.0 : f32, 0.1 : f32, 0.1 : f16, 0.1 : bf16, 0.1 : f80, 0.1 : f128, 1.0e999, 16777217.0, 123456789.0 : f32, 3.14159265358979, 1.0e-320, 0.000123456789, 0x7FC00000 : f32]} : () -> ()
"t.small"() {a = [1.0e10 : f4E2M1FN, 0.3 : f6E2M3FN, 500.0 : f8E4M3FN, -0.0 : f8E5M2FNUZ, 0.001 : f8E4M3B11FNUZ, 3.0 : f8E8M0FNU, 0.0 : f8E8M0FNU, 0xFF : f8E8M0FNU, 0.1 : tf32]} : () -> ()
"t.text"() {a = ["a\n\"\\\00é", "typed" : i32, @a, @a::@"b c", unit], flag, "two words" = {z = 1, a = {}}} : () -> ()
"t.arrays"() {a = [array<i1: true, false>, array<i8: -1, 255>, array<ui8: 255>, array<i64>, array<f32: 1.5, -2.0>, array<i128: -1, 18446744073709551616>]} : () -> ()
"t.dense"() {a = [dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>, dense<[7, 7]> : vector<2xindex>, dense<> : tensor<0x2xf32>, dense<[[], []]> : tensor<2x0xi1>, dense<[true, false]> : tensor<2xi1>]} : () -> ()
"t.complex"() {a = [dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>, dense<[(1, 2), (3, 4)]> : tensor<2xcomplex<i8>>]} : () -> ()
"t.hex"() {a = [dense<"0x0000803F00000040"> : tensor<2xf32>, dense<"0x0101"> : tensor<9xi1>, dense<"0x01000000000000000000000080"> : tensor<104xi1>]} : () -> ()
"t.strings"() {a = [dense<["a", "b"]> : tensor<2x!x.s>, dense<["a", "a"]> : tensor<2x!x.s>]} : () -> ()
"t.sparse"() {a = [sparse<> : tensor<2xi8>, sparse<1, 2> : tensor<2xi8>, sparse<[[0, 1], [1, 0]], [1.5, 2.5]> : tensor<2x2xf16>]} : () -> ()
"t.distinct"() {a = [distinct[7]<>, distinct[3]<1>, [distinct[9]<distinct[1]<1>>], distinct[3]<1>]} : () -> ()
"t.affine"() {a = [affine_set<(i) : (i >= 0)>, affine_map<(i) -> (i + 1)>, strided<[4, 1], offset: 0>]} : () -> ()
"t.locations"() {a = [loc("f":1), loc("f":1:2 to :5), loc("f":1:2 to 3:4), loc("n"("f":1:2)), loc(callsite("a" at "b")), loc(fused<"m">[]), loc(fused[fused["a", "b"], "a", unknown])]} : () -> ()
"t.opaque"() {a = [#x.y, #x.y<1> : i32, #x<"free text">]} : () -> ()
"t.resources"() {a = dense_resource<used> : tensor<2xi8>, b = dense_resource<"no data"> : tensor<2xi8>} : () -> ()
{-#
  dialect_resources: { builtin: { unused: "0x0100000001", used: "0x04000000aabb" } },
  external_resources: { tool: { flag: true, text: "s" } }
#-}
