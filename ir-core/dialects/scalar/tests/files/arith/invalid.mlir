// ARGS: opt --allow-unregistered-dialect --split-input-file --verify-diagnostics
// REFERENCE: same

// expected-error @+1 {{'arith.constant' op integer return type must be signless}}
%y = arith.constant 1 : si8

// -----

// expected-error @+1 {{'arith.constant' op value must be an integer, float, or elements attribute}}
%y = arith.constant "a" : i32

// -----

// expected-error @+1 {{'arith.constant' op intializing scalable vectors with elements attribute is not supported unless it's a vector splat}}
%y = arith.constant dense<[1, 2]> : vector<[2]xi8>

// -----

// expected-error @+1 {{'arith.constant' op failed to verify that all of {value, result} have same type}}
%y = "arith.constant"() {value = 1 : i8} : () -> i16

// -----

// expected-error @+2 {{'arith.addi' op operand #0 must be signless-integer-like, but got 'f32'}}
%x = "t.x"() : () -> f32
%y = arith.addi %x, %x : f32

// -----

// expected-error @+2 {{'arith.addf' op operand #0 must be floating-point-like, but got 'i32'}}
%x = "t.x"() : () -> i32
%y = arith.addf %x, %x : i32

// -----

// expected-error @+2 {{'arith.extsi' op operand type 'i32' and result type 'i16' are cast incompatible}}
%x = "t.x"() : () -> i32
%y = arith.extsi %x : i32 to i16

// -----

// expected-error @+2 {{'arith.trunci' op operand type 'i32' and result type 'i32' are cast incompatible}}
%x = "t.x"() : () -> i32
%y = arith.trunci %x : i32 to i32

// -----

// expected-error @+2 {{'arith.extui' op operand #0 must be signless-fixed-width-integer-like, but got 'index'}}
%x = "t.x"() : () -> index
%y = arith.extui %x : index to i64

// -----

// expected-error @+2 {{'arith.index_cast' op operand type 'i32' and result type 'i64' are cast incompatible}}
%x = "t.x"() : () -> i32
%y = arith.index_cast %x : i32 to i64

// -----

// expected-error @+2 {{'arith.bitcast' op operand type 'i32' and result type 'f64' are cast incompatible}}
%x = "t.x"() : () -> i32
%y = arith.bitcast %x : i32 to f64

// -----

// expected-error @+2 {{'arith.extui' op requires the same shape for all operands and results}}
%x = "t.x"() : () -> vector<2xi8>
%y = arith.extui %x : vector<2xi8> to vector<3xi16>

// -----

// expected-error @+2 {{'arith.extui' op failed to verify that input and output have the same tensor dimensions}}
%x = "t.x"() : () -> tensor<2xi8>
%y = arith.extui %x : tensor<2xi8> to tensor<?xi16>

// -----

// expected-error @+2 {{'arith.extui' op failed to verify that input and output have the same tensor dimensions}}
%x = "t.x"() : () -> tensor<2xi8>
%y = arith.extui %x : tensor<2xi8> to tensor<3xi16>

// -----

// expected-error @+2 {{'arith.extui' op requires the same shape for all operands and results}}
%x = "t.x"() : () -> vector<2xi8>
%y = arith.extui %x : vector<2xi8> to i16

// -----

// expected-error @+2 {{'arith.extui' op failed to verify that input and output have the same tensor dimensions}}
%x = "t.x"() : () -> vector<2xi8>
%y = arith.extui %x : vector<2xi8> to tensor<2xi16>

// -----

// expected-error @+2 {{'arith.extui' op requires the same shape for all operands and results}}
%x = "t.x"() : () -> vector<[2]xi8>
%y = arith.extui %x : vector<[2]xi8> to vector<2xi16>

// -----

// expected-error @+2 {{'arith.extf' op operand type 'f32' and result type 'f16' are cast incompatible}}
%x = "t.x"() : () -> f32
%y = arith.extf %x : f32 to f16

// -----

// expected-error @+2 {{custom op 'arith.cmpi' expected string or keyword containing one of the following enum values for attribute 'predicate' [eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge]}}
%x = "t.x"() : () -> i32
%y = arith.cmpi foo, %x, %x : i32

// -----

// expected-error @+2 {{'arith.cmpi' op attribute 'predicate' failed to satisfy constraint: allowed 64-bit signless integer cases: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}
%x = "t.x"() : () -> i32
%y = "arith.cmpi"(%x, %x) {predicate = 42} : (i32, i32) -> i1

// -----

// expected-error @+2 {{'arith.cmpi' op failed to verify that result type has i1 element type and same shape as operands}}
%x = "t.x"() : () -> vector<2xi8>
%y = "arith.cmpi"(%x, %x) {predicate = 0} : (vector<2xi8>, vector<2xi8>) -> i1

// -----

// expected-error @+2 {{'arith.select' op operand #0 must be bool-like, but got 'i32'}}
%x = "t.x"() : () -> i32
%y = arith.select %x, %x, %x : i32, i32

// -----

// expected-error @+2 {{'arith.select' op failed to verify that condition is signless i1 or has matching shape}}
%c, %x = "t.x"() : () -> (vector<2xi1>, vector<3xi8>)
%y = arith.select %c, %x, %x : vector<2xi1>, vector<3xi8>

// -----

// expected-error @+2 {{'math.sqrt' op operand #0 must be floating-point-like, but got 'i32'}}
%x = "t.x"() : () -> i32
%y = math.sqrt %x : i32

// -----

// expected-error @+2 {{'index.casts' op operand type 'i32' and result type 'i64' are cast incompatible}}
%x = "t.x"() : () -> i32
%y = index.casts %x : i32 to i64

// -----

// expected-error @+2 {{'complex.bitcast' op requires that either input or output has a complex type}}
%x = "t.x"() : () -> f32
%y = complex.bitcast %x : f32 to i32

// -----

// expected-error @+2 {{'complex.bitcast' op casting bitwidths do not match}}
%x = "t.x"() : () -> f32
%y = complex.bitcast %x : f32 to complex<f32>

// -----

// expected-error @+1 {{'complex.constant' op requires 'value' to be a complex constant, represented as array of two values}}
%y = complex.constant [1.0] : complex<f64>

// -----

// expected-error @+1 {{'complex.constant' op requires attribute's element types ('f64', 'f64') to match the element type of the op's return type ('f32')}}
%y = complex.constant [1.0, 2.0] : complex<f32>
