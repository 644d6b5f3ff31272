// ARGS: opt --allow-unregistered-dialect --split-input-file --verify-diagnostics
// REFERENCE: same

// expected-error @+1 {{integer constant out of range for attribute}}
"t.a"() {a = -0 : i32} : () -> ()

// -----

// expected-error @+1 {{integer constant out of range for attribute}}
"t.a"() {a = 128 : si8} : () -> ()

// -----

// expected-error @+1 {{negative integer literal not valid for unsigned integer type}}
"t.a"() {a = -1 : ui8} : () -> ()

// -----

// expected-error @+2 {{unexpected decimal integer literal for a floating point value}}
// expected-note @+1 {{add a trailing dot to make the literal a float}}
"t.a"() {a = 1 : f32} : () -> ()

// -----

// expected-error @+1 {{hexadecimal float literal should not have a leading minus}}
"t.a"() {a = -0x1 : f32} : () -> ()

// -----

// expected-error @+1 {{hexadecimal float constant out of range for type}}
"t.a"() {a = 0x1FFFFFFFF : f32} : () -> ()

// -----

// expected-error @+1 {{floating point value not valid for specified type}}
"t.a"() {a = 1.0 : i32} : () -> ()

// -----

// expected-error @+1 {{integer literal not valid for specified type}}
"t.a"() {a = 1 : none} : () -> ()

// -----

// expected-error @+2 {{unexpected decimal integer literal for a floating point value}}
// expected-note @+1 {{add a trailing dot to make the literal a float}}
"t.a"() {a = dense<[1.0, 2]> : tensor<2xf32>} : () -> ()

// -----

// expected-error @+1 {{expected i1 type for 'true' or 'false' values}}
"t.a"() {a = dense<[true, 2]> : tensor<2xi32>} : () -> ()

// -----

// expected-error @+1 {{integer constant out of range for type}}
"t.a"() {a = dense<300> : tensor<2xi8>} : () -> ()

// -----

// expected-error @+1 {{expected string containing hex digits starting with `0x`}}
"t.a"() {a = dense<"a"> : tensor<2xi8>} : () -> ()

// -----

// expected-error @+1 {{elements hex data size is invalid for provided type: 'tensor<9xi1>'}}
"t.a"() {a = dense<"0x01"> : tensor<9xi1>} : () -> ()

// -----

// expected-error @+1 {{parsed 1 elements, but type ('complex<i8>') expected 2 elements}}
"t.a"() {a = dense<1> : tensor<2xcomplex<i8>>} : () -> ()

// -----

// expected-error @+1 {{parsed zero elements, but type ('tensor<2xi8>') expected at least 1}}
"t.a"() {a = dense<> : tensor<2xi8>} : () -> ()

// -----

// expected-error @+1 {{expected string token, got 1}}
"t.a"() {a = dense<1> : tensor<2x!a.b>} : () -> ()

// -----

// expected-error @+1 {{elements literal must be a shaped type}}
"t.a"() {a = dense<1> : i8} : () -> ()

// -----

// expected-error @+1 {{elements literal type must have static shape}}
"t.a"() {a = dense<1> : tensor<?xi8>} : () -> ()

// -----

// expected-error @+1 {{tensor literal is invalid; ranks are not consistent between elements}}
"t.a"() {a = dense<[[1], 2]> : tensor<2xi8>} : () -> ()

// -----

// expected-error @+1 {{inferred shape of elements literal ([3]) does not match type ([2])}}
"t.a"() {a = dense<[1, 2, 3]> : tensor<2xi8>} : () -> ()

// -----

// expected-error @+1 {{element type bitwidth must be a multiple of 8}}
"t.a"() {a = array<i3: 1>} : () -> ()

// -----

// expected-error @+1 {{expected 'true' or 'false' values for i1 type}}
"t.a"() {a = array<i1: 1>} : () -> ()

// -----

// expected-error @+1 {{integer constant out of range}}
"t.a"() {a = array<i8: 300>} : () -> ()

// -----

// expected-error @+1 {{expected integer literal}}
"t.a"() {a = array<i32: 1.0>} : () -> ()

// -----

// expected-error @+1 {{expected integer or float type, got: 'none'}}
"t.a"() {a = array<none>} : () -> ()

// -----

// expected-error @+1 {{sparse index #0 is not contained within the value shape, with index=[0, 5], and type='tensor<2x2xi8>'}}
"t.a"() {a = sparse<[[0, 5]], [2]> : tensor<2x2xi8>} : () -> ()

// -----

// expected-error @+1 {{expected shape ([2, 2]); inferred shape of indices literal ([1, 2]); inferred shape of values literal ([2])}}
"t.a"() {a = sparse<[[0, 1]], [2, 3]> : tensor<2x2xi8>} : () -> ()

// -----

// expected-error @+1 {{expected a 64-bit signed integer or '?'}}
"t.a"() {a = strided<[a]>} : () -> ()

// -----

// expected-error @+1 {{expected 'offset' after comma}}
"t.a"() {a = strided<[1], a>} : () -> ()

// -----

// expected-error @+1 {{expected the number of strides to match the rank}}
"t.a"() {a = memref<2xf32, strided<[1, 1]>>} : () -> ()

// -----

// expected-error @+1 {{memref layout mismatch between rank and affine map: 1 != 2}}
"t.a"() {a = memref<2xf32, affine_map<(a, b) -> (a)>>} : () -> ()

// -----

// expected-error @+1 {{multiple memory spaces specified in memref type}}
"t.a"() {a = memref<2xf32, 1, 1>} : () -> ()

// -----

// expected-error @+1 {{unsupported memory space Attribute}}
"t.a"() {a = memref<2xf32, 1.0>} : () -> ()

// -----

// expected-error @+1 {{invalid memref element type}}
"t.a"() {a = memref<2xtensor<f32>>} : () -> ()

// -----

// expected-error @+1 {{cannot have affine map for unranked memref type}}
"t.a"() {a = memref<*xf32, strided<[1]>>} : () -> ()

// -----

// expected-error @+1 {{vector types must have positive constant sizes but got 0}}
"t.a"() {a = vector<0xf32>} : () -> ()

// -----

// expected-error @+1 {{expected non-function type}}
"t.a"() {a = vector<?xf32>} : () -> ()

// -----

// expected-error @+1 {{missing ']' closing scalable dimension}}
"t.a"() {a = vector<[2xf32>} : () -> ()

// -----

// expected-error @+1 {{invalid tensor element type}}
"t.a"() {a = tensor<2xmemref<f32>>} : () -> ()

// -----

// expected-error @+1 {{cannot apply encoding to unranked tensor}}
"t.a"() {a = tensor<*xf32, 1>} : () -> ()

// -----

// expected-error @+1 {{expected 'x' in dimension list}}
"t.a"() {a = tensor<2f32>} : () -> ()

// -----

// expected-error @+1 {{invalid element type for complex}}
"t.a"() {a = complex<index>} : () -> ()

// -----

// expected-error @+1 {{integer bitwidth is limited to 16777215 bits}}
"t.a"() {a = i16777216} : () -> ()

// -----

// expected-error @+1 {{unbalanced '(' character in pretty dialect name}}
"t.a"() {a = !a.b<(>} : () -> ()

// -----

// expected-error @+1 {{referenced attribute does not match previous definition: 1 : i64}}
"t.a"() {a = [distinct[3]<1>, distinct[3]<2>]} : () -> ()

// -----

// expected-error @+1 {{`dense_resource` expected a shaped type}}
"t.a"() {a = dense_resource<a> : i8} : () -> ()

// -----

// expected-error @+1 {{expected 'at' in callsite location}}
"t.a"() {a = loc(callsite("a" "b"))} : () -> ()

// -----

// expected-error @+1 {{expected nested symbol reference identifier}}
"t.a"() {a = @a::b} : () -> ()

// -----

// expected-error @+1 {{duplicate key 'a' in dictionary attribute}}
"t.a"() {a = {a, a}} : () -> ()
