// ARGS: opt --split-input-file --verify-diagnostics
// REFERENCE: same
llvm.func @f(%a: i32) {
  // expected-error @below {{integer width of the output type is smaller or equal to the integer width of the input type}}
  %0 = llvm.sext %a : i32 to i32
  llvm.return
}

// -----
llvm.func @f(%v: vector<2xi32>) {
  // expected-error @below {{input type is a vector but output type is an integer}}
  %0 = llvm.zext %v : vector<2xi32> to i64
  llvm.return
}

// -----
llvm.func @f(%v: vector<2xi32>) {
  // expected-error @below {{input and output vectors are of incompatible shape}}
  %0 = llvm.zext %v : vector<2xi32> to vector<3xi64>
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{'llvm.bitcast' op can only cast pointers from and to pointers}}
  %0 = llvm.bitcast %p : !llvm.ptr to i64
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{'llvm.bitcast' op cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead}}
  %0 = llvm.bitcast %p : !llvm.ptr to !llvm.ptr<1>
  llvm.return
}

// -----
llvm.func @f(%a: i32) {
  // expected-error @below {{'llvm.fadd' op operand #0 must be floating point LLVM type or LLVM dialect-compatible vector of floating point LLVM type, but got 'i32'}}
  %0 = llvm.fadd %a, %a : i32
  llvm.return
}

// -----
llvm.func @f(%a: i32) {
  // expected-error @below {{custom op 'llvm.icmp' 'less' is an incorrect value of the 'predicate' attribute}}
  %0 = llvm.icmp "less" %a, %a : i32
  llvm.return
}

// -----
llvm.func @f(%s: !llvm.struct<(i32)>) {
  %0 = llvm.extractvalue %s[1] : !llvm.struct<(i32)>
  // expected-error @below {{custom op 'llvm.extractvalue' position out of bounds: 1}}
  llvm.return
}

// -----
llvm.func @f(%s: !llvm.struct<(i32)>) {
  %0 = llvm.extractvalue %s[0, 0] : !llvm.struct<(i32)>
  // expected-error @below {{custom op 'llvm.extractvalue' expected LLVM IR structure/array type, got: 'i32'}}
  llvm.return
}

// -----
llvm.func @f(%s: !llvm.struct<(i32)>) {
  // expected-error @below {{'llvm.extractvalue' op Type mismatch: extracting from '!llvm.struct<(i32)>' should produce 'i32' but this op returns 'f32'}}
  %0 = "llvm.extractvalue"(%s) {position = array<i64: 0>} : (!llvm.struct<(i32)>) -> f32
  llvm.return
}

// -----
llvm.func @f(%x: f32, %s: !llvm.struct<(i32)>) {
  // expected-error @below {{'llvm.insertvalue' op Type mismatch: cannot insert 'f32' into '!llvm.struct<(i32)>'}}
  %0 = "llvm.insertvalue"(%s, %x) {position = array<i64: 0>} : (!llvm.struct<(i32)>, f32) -> !llvm.struct<(i32)>
  llvm.return
}

// -----
llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @below {{'llvm.getelementptr' op expected index 1 indexing a struct to be constant}}
  %0 = llvm.getelementptr %p[0, %a] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32)>
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{'llvm.getelementptr' op index 1 indexing a struct is out of bounds}}
  %0 = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32)>
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{'llvm.getelementptr' op type 'i32' cannot be indexed (index #1)}}
  %0 = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.return
}

// -----
llvm.func @f(%a: i32) {
  // expected-error @below {{custom op 'llvm.alloca' expected trailing function type with one argument and one result}}
  %0 = llvm.alloca %a x i8 : !llvm.ptr
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{'llvm.load' op unsupported ordering 'release'}}
  %0 = llvm.load %p atomic release {alignment = 4} : !llvm.ptr -> i32
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{'llvm.load' op expected alignment for atomic access}}
  %0 = llvm.load %p atomic acquire : !llvm.ptr -> i32
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{'llvm.load' op unsupported type 'i7' for atomic access}}
  %0 = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> i7
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{'llvm.load' op expected op to return a single LLVM pointer type}}
  %0 = llvm.load %p dereferenceable<bytes = 4> : !llvm.ptr -> i32
  llvm.return
}

// -----
llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @below {{'llvm.atomicrmw' op expected LLVM IR floating point type}}
  %0 = llvm.atomicrmw fadd %p, %a monotonic : !llvm.ptr, i32
  llvm.return
}

// -----
llvm.func @f(%x: f32, %p: !llvm.ptr) {
  // expected-error @below {{'llvm.atomicrmw' op expected LLVM IR integer type}}
  %0 = llvm.atomicrmw add %p, %x monotonic : !llvm.ptr, f32
  llvm.return
}

// -----
llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @below {{'llvm.atomicrmw' op expected at least 'monotonic' ordering}}
  %0 = llvm.atomicrmw add %p, %a unordered : !llvm.ptr, i32
  llvm.return
}

// -----
llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @below {{'llvm.cmpxchg' op failure ordering cannot be 'release' or 'acq_rel'}}
  %0 = llvm.cmpxchg %p, %a, %a seq_cst release : !llvm.ptr, i32
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.fence' op can be given only acquire, release, acq_rel, and seq_cst orderings}}
  llvm.fence monotonic
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.mlir.constant' op expected array type of 3 i8 elements for the string constant}}
  %0 = llvm.mlir.constant("abc") : !llvm.array<2 x i8>
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.mlir.constant' op expected integer type}}
  %0 = llvm.mlir.constant(1 : i32) : f32
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.mlir.constant' op expected integer type of width 32}}
  %0 = llvm.mlir.constant(1.0 : f32) : i16
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.mlir.constant' op attribute and type have different float semantics}}
  %0 = llvm.mlir.constant(1.0 : f32) : f64
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.mlir.constant' op type and attribute have a different number of elements: 2 vs. 3}}
  %0 = llvm.mlir.constant(dense<1> : tensor<3xi8>) : !llvm.array<2 x i8>
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.mlir.constant' op expected integer element type for integer elements attribute}}
  %0 = llvm.mlir.constant(dense<1> : tensor<2xi8>) : !llvm.array<2 x f32>
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.mlir.constant' op struct element at index 0 is of wrong type}}
  %0 = llvm.mlir.constant([1 : i8]) : !llvm.struct<(i32)>
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.mlir.constant' op expected array attribute of size 2}}
  %0 = llvm.mlir.constant([1 : i8]) : !llvm.struct<(i8, i8)>
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.mlir.constant' op for array with an array attribute must have a struct element type}}
  %0 = llvm.mlir.constant([1 : i8]) : !llvm.array<1 x i8>
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.mlir.constant' op array attribute size does not match array type size in dimension 0: 1 vs. 2}}
  %0 = llvm.mlir.constant([[1 : i8]]) : !llvm.array<2 x struct<(i8)>>
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.mlir.constant' op nested attribute for struct element at index 0 must be a zero, or undef, or array attribute}}
  %0 = llvm.mlir.constant([1 : i8]) : !llvm.array<1 x struct<(i8)>>
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.mlir.constant' op nested array attribute size for struct element at index 0 must match struct size: 0 vs. 1}}
  %0 = llvm.mlir.constant([[]]) : !llvm.array<1 x struct<(i8)>>
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.mlir.constant' op only supports integer, float, string or elements attributes}}
  %0 = llvm.mlir.constant(@f) : !llvm.ptr
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.mlir.addressof' op must reference a global defined by 'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func' or 'llvm.mlir.ifunc'}}
  %0 = llvm.mlir.addressof @missing : !llvm.ptr
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.call' op 'missing' does not reference a symbol in the current scope}}
  llvm.call @missing() : () -> ()
  llvm.return
}

// -----
llvm.func @f(%a: i32, %x: f32, %p: !llvm.ptr, %v: vector<2xi32>, %s: !llvm.struct<(i32)>, %c: i1) {
  // expected-error @below {{'llvm.call' op incorrect number of operands (1) for callee (expecting: 6)}}
  llvm.call @f(%a) : (i32) -> ()
  llvm.return
}

// -----
llvm.func @f(%a: i32, %x: f32, %p: !llvm.ptr, %v: vector<2xi32>, %s: !llvm.struct<(i32)>, %c: i1) {
  // expected-error @below {{'llvm.call' op calling function with void result must not produce values}}
  %0 = llvm.call @f(%a, %x, %p, %v, %s, %c) : (i32, f32, !llvm.ptr, vector<2xi32>, !llvm.struct<(i32)>, i1) -> i32
  llvm.return
}

// -----
llvm.func @f(%a: i32) {
  // expected-error @below {{'llvm.call' op indirect call expects a pointer as callee: 'i32'}}
  llvm.call %a() : i32, () -> ()
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{custom op 'llvm.call' expected indirect call to have 2 trailing types}}
  llvm.call %p() : () -> ()
  llvm.return
}

// -----
llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @below {{'llvm.call' op var_callee_type parameter type mismatch: 'f32' != 'i32'}}
  llvm.call %p(%a) vararg(!llvm.func<void (f32, ...)>) : !llvm.ptr, (i32) -> ()
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.call_intrinsic' op intrinsic name must start with 'llvm.'}}
  llvm.call_intrinsic "round"() : () -> ()
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{llvm.landingpad needs to be in a function with a personality}}
  %0 = llvm.landingpad cleanup : i32
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @below {{'llvm.blockaddress' op expects an existing block label target in the referenced function}}
  %0 = llvm.blockaddress <function = @f, tag = <id = 1>> : !llvm.ptr
  llvm.return
}

// -----
llvm.func @f(%x: f32) {
  // expected-error @below {{'llvm.intr.sincos' op expected result type to be an homogeneous struct with two elements matching the operand type, but got 'f32'}}
  %0 = llvm.intr.sincos(%x) : (f32) -> f32
  llvm.return
}

// -----
llvm.func @f(%v: vector<2xi32>) {
  // expected-error @below {{'llvm.intr.vector.interleave2' op failed to verify that result has twice as many elements as 'vec1'}}
  %0 = "llvm.intr.vector.interleave2"(%v, %v) : (vector<2xi32>, vector<2xi32>) -> vector<2xi32>
  llvm.return
}

// -----
llvm.func @f(%c: i1) {
  // expected-error @below {{expects number of branch weights to match number of successors: 1 vs 2}}
  llvm.cond_br %c weights([1]), ^a, ^a
^a:
  llvm.return
}

// -----
// expected-note @below {{when returning from function}}
llvm.func @f() -> i32 {
  // expected-error @below {{'llvm.return' op expected 1 operand}}
  llvm.return
}

// -----
// expected-error @below {{'llvm.func' op with optimize_none must also be no_inline}}
llvm.func @f() attributes {optimize_none} {
  llvm.return
}

// -----
llvm.func @f() {
  llvm.blocktag <id = 1>
  // expected-error @below {{duplicate block tag '1' in the same function:}}
  llvm.blocktag <id = 1>
  llvm.return
}

// -----
// expected-error @below {{'llvm.mlir.global' op initializer region type 'i64' does not match global type 'i32'}}
llvm.mlir.global @g() : i32 {
  %0 = llvm.mlir.zero : i64
  llvm.return %0 : i64
}

// -----
// expected-error @below {{'llvm.mlir.alias' op initializer region must always return a pointer}}
llvm.mlir.alias @a : i32 {
  %0 = llvm.mlir.zero : i64
  llvm.return %0 : i64
}

// -----
llvm.func @r() -> !llvm.ptr
// expected-error @below {{'llvm.mlir.ifunc' op resolver must be a definition}}
llvm.mlir.ifunc @i : !llvm.func<void ()>, !llvm.ptr @r

// -----
llvm.func @r()
// expected-error @below {{'llvm.mlir.global_ctors' op 'r' does not have a definition}}
llvm.mlir.global_ctors ctors = [@r], priorities = [1 : i32], data = [#llvm.zero]

// -----
// expected-error @below {{'llvm.func' op external functions must have 'external' or 'extern_weak' linkage}}
llvm.func private @f()

// -----
// expected-error @below {{custom op 'llvm.func' failed to construct function type: expected LLVM type for function arguments}}
llvm.func @f(index)

// -----
// expected-error @below {{custom op 'llvm.func' failed to construct function type: expected LLVM type for function arguments}}
llvm.func @f(!llvm.array<2 x index>)

// -----
// expected-error @below {{"llvm.nonnull" attribute attached to non-pointer LLVM type}}
llvm.func @f(i32 {llvm.nonnull})

// -----
// expected-error @below {{"llvm.align" should be an integer attribute}}
llvm.func @f(!llvm.ptr {llvm.align})

// -----
// expected-error @below {{"llvm.byval" is not a valid result attribute}}
llvm.func @f() -> (!llvm.ptr {llvm.byval = i32})

// -----
// expected-error @below {{expected comdat symbol}}
llvm.func @f() comdat(@no::@where)

// -----
// expected-error @below {{struct without a body only allowed in a recursive struct}}
llvm.func @f(!llvm.struct<"s">)

// -----
// expected-error @below {{identified type already used with a different body}}
llvm.func @f(!llvm.struct<"s", (i8)>, !llvm.struct<"s", (i16)>)

// -----
// expected-error @below {{invalid array element type: '!llvm.void'}}
llvm.func @f(!llvm.array<2 x void>)

// -----
// expected-error @below {{unknown LLVM type: pointer}}
llvm.func @f(!llvm.pointer)

// -----
// expected-error @below {{'llvm.mlir.global' op requires an i8 array type of the length equal to that of the string attribute}}
llvm.mlir.global @g("abc") : !llvm.array<2 x i8>

// -----
// expected-error @below {{custom op 'llvm.mlir.global' type can only be omitted for string globals}}
llvm.mlir.global @g(1)

// -----
// expected-error @below {{'llvm.mlir.global' op expected zero value for 'common' linkage}}
llvm.mlir.global common @g(1) : i64

// -----
// expected-error @below {{'llvm.mlir.global' op expected array type for 'appending' linkage}}
llvm.mlir.global appending @g() : i64

// -----
// expected-error @below {{alignment attribute is not a power of 2}}
llvm.mlir.global @g() {alignment = 3} : i64

// -----
// expected-error @below {{dtors, priorities, and data must have the same number of elements}}
llvm.mlir.global_dtors dtors = [], priorities = [1 : i32], data = []

// -----
// expected-error @below {{only integer and string values are currently supported for unknown key '"key"'}}
llvm.module_flags [#llvm.mlir.module_flag<error, "key", []>]

// -----
// expected-error @below {{target features must start with '+' or '-'}}
llvm.func @f() attributes {target_features = #llvm.target_features<["sse"]>}

// -----
// expected-error @below {{repeated DLTI key: "a"}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"a" = 1, "a" = 2>} {}

// -----
// expected-error @below {{'dlti.endianness' data layout entry is expected to be either 'big' or 'little'}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "middle">} {}

// -----
// expected-error @below {{preferred alignment is expected to be at least as large as ABI alignment}}
module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<[64, 64, 32]> : vector<3xi64>>} {}

// -----
// expected-error @below {{attribute 'dlti.layout' not supported by dialect}}
module attributes {dlti.layout} {}
