// ARGS: opt --split-input-file --verify-diagnostics
// REFERENCE: same

func.func @f(%r: vector<3xf32>, %c: vector<2xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.contract' op expected an indexing map for each vector operand}}
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>], iterator_types = ["parallel", "reduction"]} %m, %r, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>, %c: vector<2xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.contract' op expected at least one contracting dimension pair}}
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "parallel"]} %m, %r, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>, %c: vector<2xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.contract' op invalid contracting dimension map}}
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %m, %r, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>, %c: vector<2xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{custom op 'vector.contract' unexpected iterator_type (window)}}
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "window"]} %m, %r, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.contract' op invalid accumulator/result vector shape, expected: 'vector<2xf32>'}}
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %m, %r, %r : vector<2x3xf32>, vector<3xf32> into vector<3xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>, %c: vector<2xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.contract' op expected indexing map 0 to be a projected permutation of its inputs}}
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %m, %r, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  return
}

// -----

func.func @f(%x: f32, %r: vector<3xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.contract' op invalid accumulator/result vector shape}}
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> ()>], iterator_types = ["parallel", "reduction"]} %m, %r, %x : vector<2x3xf32>, vector<3xf32> into f32
  return
}

// -----

func.func @f(%r: vector<3xf32>, %c: vector<2xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{custom op 'vector.contract' expected "iterator_types" array attribute}}
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = 1} %m, %r, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>, %c: vector<2xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.contract' op unsupported contraction type}}
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<xor>} %m, %r, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  return
}

// -----

func.func @f(%c: vector<2xf32>) {
  // expected-error @below {{custom op 'vector.outerproduct' expected at least 2 operands}}
  %0 = vector.outerproduct %c : vector<2xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.outerproduct' op expected 1-d vector for operand #1}}
  %0 = vector.outerproduct %m, %r : vector<2x3xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>, %s: vector<[4]xf32>) {
  // expected-error @below {{'vector.outerproduct' op expected either both or only #2 operand dim to be scalable}}
  %0 = vector.outerproduct %s, %r : vector<[4]xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%m: vector<2x3xf32>) {
  // expected-error @below {{'vector.reduction' op unsupported reduction rank: 2}}
  %0 = vector.reduction <add>, %m : vector<2x3xf32> into f32
  return
}

// -----

func.func @f(%r: vector<3xf32>) {
  // expected-error @below {{'vector.reduction' op unsupported reduction type ''f32'' for kind 'xor'}}
  %0 = vector.reduction <xor>, %r : vector<3xf32> into f32
  return
}

// -----

func.func @f(%r: vector<3xf32>) {
  // expected-error @below {{'vector.reduction' op failed to verify that source operand and result have same element type}}
  %0 = vector.reduction <add>, %r : vector<3xf32> into f64
  return
}

// -----

func.func @f(%r: vector<3xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.multi_reduction' op destination type 'vector<3xf32>' is incompatible with source type 'vector<2x3xf32>'}}
  %0 = vector.multi_reduction <add>, %m, %r [1] : vector<2x3xf32> to vector<3xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.scan' op reduction dimension 2 has to be less than 2}}
  %0:2 = vector.scan <add>, %m, %r {inclusive = true, reduction_dim = 2} : vector<2x3xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.scan' op incompatible input/initial value shapes}}
  %0:2 = vector.scan <add>, %m, %r {inclusive = true, reduction_dim = 1} : vector<2x3xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.scan' op unsupported reduction type 'f32' for kind 'or'}}
  %0:2 = vector.scan <or>, %m, %r {inclusive = true, reduction_dim = 0} : vector<2x3xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%at: vector<3xi32>) {
  // expected-error @below {{'vector.fma' op operand #0 must be vector of floating-point values, but got 'vector<3xi32>'}}
  %0 = vector.fma %at, %at, %at : vector<3xi32>
  return
}

// -----

func.func @f(%m: vector<2x3xf32>) {
  // expected-error @below {{'vector.broadcast' op source rank higher than destination rank}}
  %0 = vector.broadcast %m : vector<2x3xf32> to vector<3xf32>
  return
}

// -----

func.func @f(%s: vector<[4]xf32>) {
  // expected-error @below {{'vector.broadcast' op dimension mismatch ([4] vs. 4)}}
  %0 = vector.broadcast %s : vector<[4]xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{'vector.broadcast' op source type is not a vector}}
  %0 = vector.broadcast %t : tensor<4xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>, %c: vector<2xf32>) {
  // expected-error @below {{'vector.shuffle' op mask index #1 out of range}}
  %0 = vector.shuffle %r, %c [5] : vector<3xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.shuffle' op rank mismatch}}
  %0 = vector.shuffle %r, %m [0] : vector<3xf32>, vector<2x3xf32>
  return
}

// -----

func.func @f(%s: vector<[4]xf32>) {
  // expected-error @below {{'vector.shuffle' op operand #0 must be fixed-length vector of any type values, but got 'vector<[4]xf32>'}}
  %0 = vector.shuffle %s, %s [0] : vector<[4]xf32>, vector<[4]xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>) {
  // expected-error @below {{'vector.interleave' op failed to verify that type of 'result' is double the width of the inputs}}
  %0 = vector.interleave %r, %r : vector<3xf32> -> vector<3xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>) {
  // expected-error @below {{'vector.deinterleave' op failed to verify that the trailing dimension of the source vector has an even number of elements}}
  %0:2 = vector.deinterleave %r : vector<3xf32> -> vector<2xf32>
  return
}

// -----

func.func @f(%c: vector<2xf32>) {
  // expected-error @below {{'vector.deinterleave' op failed to verify that the trailing dimension of the results is half the width of source trailing dimension}}
  %0:2 = vector.deinterleave %c : vector<2xf32> -> vector<2xf32>
  return
}

// -----

func.func @f(%m: vector<2x3xf32>) {
  // expected-error @below {{'vector.extract' op expected position attribute #1 to be a non-negative integer smaller than the corresponding vector dimension or poison (-1)}}
  %0 = vector.extract %m[2] : vector<3xf32> from vector<2x3xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>) {
  // expected-error @below {{'vector.extract' op expected position attribute of rank no greater than vector rank}}
  %0 = vector.extract %r[0, 0] : f32 from vector<3xf32>
  return
}

// -----

func.func @f(%z: vector<f32>) {
  // expected-error @below {{expected a scalar instead of a 0-d vector as the result type}}
  %0 = vector.extract %z[] : vector<f32> from vector<f32>
  return
}

// -----

func.func @f(%x: f32, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.insert' op expected position attribute rank to match the dest vector rank}}
  %0 = vector.insert %x, %m[0] : f32 into vector<2x3xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.insert' op expected position attribute #1 to be a non-negative integer smaller than the corresponding dest vector dimension}}
  %0 = vector.insert %r, %m[-2] : vector<3xf32> into vector<2x3xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>) {
  // expected-error @below {{operation defines 3 results but was provided 2 to bind}}
  %0:2 = vector.to_elements %r : vector<3xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{custom op 'vector.to_elements' invalid kind of type specified: expected builtin.vector, but found 'f32'}}
  %0 = vector.to_elements %x : f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{custom op 'vector.from_elements' number of operands and types do not match: got 1 operands and 2 types}}
  %0 = vector.from_elements %x : vector<2xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{custom op 'vector.from_elements' invalid kind of type specified: expected builtin.vector, but found 'f32'}}
  %0 = vector.from_elements %x : f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{custom op 'vector.from_elements' 'dest' must be fixed-length vector of any type values, but got 'vector<[1]xf32>'}}
  %0 = vector.from_elements %x : vector<[1]xf32>
  return
}

// -----

func.func @f(%c: vector<2xf32>, %s: vector<[4]xf32>) {
  // expected-error @below {{'vector.scalable.insert' op failed to verify that position is a multiple of the source length.}}
  %0 = vector.scalable.insert %c, %s[1] : vector<2xf32> into vector<[4]xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>) {
  // expected-error @below {{'vector.scalable.extract' op operand #0 must be  of ranks 1, but got 'vector<3xf32>'}}
  %0 = vector.scalable.extract %r[0] : vector<2xf32> from vector<3xf32>
  return
}

// -----

func.func @f(%c: vector<2xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.insert_strided_slice' op expected sum(offsets, source vector shape) dimension 1 to be confined to [1, 4)}}
  %0 = vector.insert_strided_slice %c, %m {offsets = [0, 2], strides = [1]} : vector<2xf32> into vector<2x3xf32>
  return
}

// -----

func.func @f(%c: vector<2xf32>, %m: vector<2x3xf32>) {
  // expected-error @below {{'vector.insert_strided_slice' op expected offsets dimension 0 to be confined to [0, 2)}}
  %0 = vector.insert_strided_slice %c, %m {offsets = [2, 0], strides = [1]} : vector<2xf32> into vector<2x3xf32>
  return
}

// -----

func.func @f(%c: vector<2xf32>, %s: vector<[4]xf32>) {
  // expected-error @below {{'vector.insert_strided_slice' op mismatching scalable flags (at source vector idx=0)}}
  %0 = vector.insert_strided_slice %c, %s {offsets = [0], strides = [1]} : vector<2xf32> into vector<[4]xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>) {
  // expected-error @below {{'vector.extract_strided_slice' op expected strides to be confined to [1, 2)}}
  %0 = vector.extract_strided_slice %r {offsets = [0], sizes = [2], strides = [2]} : vector<3xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>) {
  // expected-error @below {{'vector.extract_strided_slice' op expected sizes dimension 0 to be confined to [1, 4)}}
  %0 = vector.extract_strided_slice %r {offsets = [0], sizes = [4], strides = [1]} : vector<3xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>) {
  // expected-error @below {{'vector.extract_strided_slice' op expected sum(offsets, sizes) dimension 0 to be confined to [1, 4)}}
  %0 = vector.extract_strided_slice %r {offsets = [2], sizes = [2], strides = [1]} : vector<3xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>) {
  // expected-error @below {{'vector.extract_strided_slice' op expected result type to be 'vector<1xf32>'}}
  %0 = vector.extract_strided_slice %r {offsets = [0], sizes = [1], strides = [1]} : vector<3xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%s: vector<[4]xf32>) {
  // expected-error @below {{'vector.extract_strided_slice' op expected size at idx=0 to match the corresponding base size from the input vector (2 vs 4)}}
  %0 = vector.extract_strided_slice %s {offsets = [0], sizes = [2], strides = [1]} : vector<[4]xf32> to vector<[2]xf32>
  return
}

// -----

func.func @f(%m: vector<2x3xf32>) {
  // expected-error @below {{'vector.shape_cast' op has different number of elements at source (6) and result (3)}}
  %0 = vector.shape_cast %m : vector<2x3xf32> to vector<3xf32>
  return
}

// -----

func.func @f(%s: vector<[4]xf32>) {
  // expected-error @below {{'vector.shape_cast' op has different number of scalable dims at source (1) and result (0)}}
  %0 = vector.shape_cast %s : vector<[4]xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%r: vector<3xf32>) {
  // expected-error @below {{'vector.bitcast' op source/result bitwidth of the minor 1-D vectors must be equal}}
  %0 = vector.bitcast %r : vector<3xf32> to vector<3xi8>
  return
}

// -----

func.func @f(%m: vector<2x3xf32>) {
  // expected-error @below {{'vector.bitcast' op failed to verify that all of {source, result} have same rank}}
  %0 = vector.bitcast %m : vector<2x3xf32> to vector<3xf32>
  return
}

// -----

func.func @f(%m: vector<2x3xf32>) {
  // expected-error @below {{'vector.transpose' op duplicate position index: 0}}
  %0 = vector.transpose %m, [0, 0] : vector<2x3xf32> to vector<2x3xf32>
  return
}

// -----

func.func @f(%m: vector<2x3xf32>) {
  // expected-error @below {{'vector.transpose' op dimension size mismatch at: 1}}
  %0 = vector.transpose %m, [1, 0] : vector<2x3xf32> to vector<2x3xf32>
  return
}

// -----

func.func @f(%b: memref<4x8xf32>) {
  // expected-error @below {{'vector.type_cast' op expects concatenated result and operand shapes to be equal: 'memref<vector<8x4xf32>>'}}
  %0 = vector.type_cast %b : memref<4x8xf32> to memref<vector<8x4xf32>>
  return
}

// -----

func.func @f(%gaps: memref<8xf32, strided<[2]>>) {
  // expected-error @below {{'vector.type_cast' op expects operand to be a memref with identity layout}}
  %0 = vector.type_cast %gaps : memref<8xf32, strided<[2]>> to memref<vector<8xf32>>
  return
}

// -----

func.func @f(%i: index, %b: memref<4x8xf32>) {
  // expected-error @below {{'vector.load' op requires 2 indices}}
  %0 = vector.load %b[%i] : memref<4x8xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%i: index, %gaps: memref<8xf32, strided<[2]>>) {
  // expected-error @below {{'vector.load' op most minor memref dim must have unit stride}}
  %0 = vector.load %gaps[%i] : memref<8xf32, strided<[2]>>, vector<3xf32>
  return
}

// -----

func.func @f(%i: index, %rows: memref<4xvector<3xf32>>) {
  // expected-error @below {{'vector.load' op base memref and result vector types should match}}
  %0 = vector.load %rows[%i] : memref<4xvector<3xf32>>, vector<2xf32>
  return
}

// -----

func.func @f(%i: index, %b: memref<4x8xf32>) {
  // expected-error @below {{custom op 'vector.load' 'vector.load' op attribute 'alignment' failed to satisfy constraint: 64-bit signless integer attribute whose value is positive and whose value is a power of two > 0}}
  %0 = vector.load %b[%i, %i] {alignment = 3} : memref<4x8xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%i: index, %at: vector<3xi32>, %b: memref<4x8xf32>) {
  // expected-error @below {{'vector.store' op base and valueToStore element type should match}}
  vector.store %at, %b[%i, %i] : memref<4x8xf32>, vector<3xi32>
  return
}

// -----

func.func @f(%i: index, %r: vector<3xf32>, %on: vector<2xi1>, %b: memref<4x8xf32>) {
  // expected-error @below {{'vector.maskedload' op expected result shape to match mask shape}}
  %0 = vector.maskedload %b[%i, %i], %on, %r : memref<4x8xf32>, vector<2xi1>, vector<3xf32> into vector<3xf32>
  return
}

// -----

func.func @f(%i: index, %r: vector<3xf32>, %on: vector<2xi1>, %b: memref<4x8xf32>) {
  // expected-error @below {{'vector.expandload' op expected pass_thru of same type as result type}}
  %0 = vector.expandload %b[%i, %i], %on, %r : memref<4x8xf32>, vector<2xi1>, vector<3xf32> into vector<2xf32>
  return
}

// -----

func.func @f(%i: index, %r: vector<3xf32>, %on: vector<2xi1>, %b: memref<4x8xf32>) {
  // expected-error @below {{'vector.compressstore' op expected valueToStore dim to match mask dim}}
  vector.compressstore %b[%i, %i], %on, %r : memref<4x8xf32>, vector<2xi1>, vector<3xf32>
  return
}

// -----

func.func @f(%i: index, %c: vector<2xf32>, %on: vector<2xi1>, %at: vector<3xi32>, %t: tensor<4xf32>) {
  // expected-error @below {{'vector.gather' op expected result dim to match indices dim}}
  %0 = vector.gather %t[%i][%at], %on, %c : tensor<4xf32>, vector<3xi32>, vector<2xi1>, vector<2xf32> into vector<2xf32>
  return
}

// -----

func.func @f(%i: index, %r: vector<3xf32>, %on: vector<2xi1>, %at: vector<3xi32>, %b: memref<4x8xf32>) {
  // expected-error @below {{'vector.scatter' op expected valueToStore dim to match mask dim}}
  vector.scatter %b[%i, %i][%at], %on, %r : memref<4x8xf32>, vector<3xi32>, vector<2xi1>, vector<3xf32>
  return
}

// -----

func.func @f(%x: f32, %i: index, %t: tensor<4xf32>) {
  // expected-error @below {{custom op 'vector.transfer_read' requires two types}}
  %0 = vector.transfer_read %t[%i], %x : tensor<4xf32>
  return
}

// -----

func.func @f(%x: f32, %i: index, %t: tensor<4xf32>) {
  // expected-error @below {{custom op 'vector.transfer_read' expected a custom permutation_map when rank(source) != rank(destination)}}
  %0 = vector.transfer_read %t[%i], %x : tensor<4xf32>, vector<2x3xf32>
  return
}

// -----

func.func @f(%x: f32, %i: index, %t: tensor<4xf32>) {
  // expected-error @below {{'vector.transfer_read' op requires 1 indices}}
  %0 = vector.transfer_read %t[%i, %i], %x : tensor<4xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%x: f32, %i: index, %t: tensor<4xf32>) {
  // expected-error @below {{'vector.transfer_read' op requires the bitwidth of the minor 1-D vector to be an integral multiple of the bitwidth of the source element type}}
  %0 = vector.transfer_read %t[%i], %x : tensor<4xf32>, vector<3xi8>
  return
}

// -----

func.func @f(%x: f32, %i: index, %t: tensor<4xf32>) {
  // expected-error @below {{'vector.transfer_read' op expects the in_bounds attr of same rank as permutation_map results: affine_map<(d0) -> (d0)> vs inBounds of size: 2}}
  %0 = vector.transfer_read %t[%i], %x {in_bounds = [true, true]} : tensor<4xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%x: f32, %i: index, %t: tensor<4xf32>) {
  // expected-error @below {{'vector.transfer_read' op requires a projected permutation_map (at most one dim or the zero constant can appear in each result)}}
  %0 = vector.transfer_read %t[%i], %x {permutation_map = affine_map<(a) -> (a + 1)>} : tensor<4xf32>, vector<3xf32>
  return
}

// -----

func.func @f(%x: f32, %i: index, %t: tensor<4xf32>) {
  // expected-error @below {{'vector.transfer_read' op requires a permutation_map that is a permutation (found one dim used more than once)}}
  %0 = vector.transfer_read %t[%i], %x {permutation_map = affine_map<(a) -> (a, a)>} : tensor<4xf32>, vector<2x3xf32>
  return
}

// -----

func.func @f(%i: index, %r: vector<3xf32>, %on: vector<2xi1>, %rows: memref<4xvector<3xf32>>) {
  // expected-error @below {{custom op 'vector.transfer_read' does not support masks with vector element type}}
  %0 = vector.transfer_read %rows[%i], %r, %on : memref<4xvector<3xf32>>, vector<2x3xf32>
  return
}

// -----

func.func @f(%i: index, %r: vector<3xf32>, %b: memref<4x8xf32>) {
  // expected-error @below {{'vector.transfer_write' op should not have broadcast dimensions}}
  vector.transfer_write %r, %b[%i, %i] {permutation_map = affine_map<(a, b) -> (0)>} : vector<3xf32>, memref<4x8xf32>
  return
}

// -----

func.func @f(%x: f32, %i: index, %b: memref<4x8xf32>) {
  // expected-error @below {{custom op 'vector.transfer_write' requires vector type}}
  vector.transfer_write %x, %b[%i, %i] : f32, memref<4x8xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'vector.constant_mask' op array attr of size out of bounds of vector result dimension size}}
  %0 = vector.constant_mask [3] : vector<2xi1>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'vector.constant_mask' op expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim}}
  %0 = vector.constant_mask [0, 1] : vector<2x2xi1>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'vector.constant_mask' op only supports 'none set' or 'all set' scalable dimensions}}
  %0 = vector.constant_mask [1] : vector<[2]xi1>
  return
}

// -----

func.func @f() {
  // expected-error @below {{mask dim size must be either 0 or 1 for 0-D vectors}}
  %0 = vector.constant_mask [2] : vector<i1>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{'vector.create_mask' op must specify an operand for each result vector dimension}}
  %0 = vector.create_mask %i, %i : vector<2xi1>
  return
}

// -----

func.func @f(%r: vector<3xf32>, %on: vector<2xi1>) {
  // expected-error @below {{'vector.mask' op expects a 'vector<3xi1>' mask for the maskable operation}}
  %0 = vector.mask %on { vector.reduction <add>, %r : vector<3xf32> into f32 } : vector<2xi1> -> f32
  return
}

// -----

func.func @f(%c: vector<2xf32>, %on: vector<2xi1>) {
  // expected-error @below {{'vector.mask' op expects a MaskableOpInterface within the mask region}}
  %0 = vector.mask %on { arith.addf %c, %c : vector<2xf32> } : vector<2xi1> -> vector<2xf32>
  return
}

// -----

func.func @f(%x: f32, %c: vector<2xf32>, %on: vector<2xi1>) {
  // expected-error @below {{'vector.mask' op doesn't expect a passthru argument for this maskable operation}}
  %0 = vector.mask %on, %x { vector.reduction <add>, %c : vector<2xf32> into f32 } : vector<2xi1> -> f32
  return
}

// -----

func.func @f(%c: vector<2xf32>, %on: vector<2xi1>) {
  // expected-error @below {{'vector.mask' op expects number of results to match mask region yielded values}}
  vector.mask %on { vector.reduction <add>, %c : vector<2xf32> into f32 } : vector<2xi1>
  return
}

// -----

func.func @f(%c: vector<2xf32>, %on: vector<2xi1>) {
  // expected-error @below {{'vector.mask' op expects result type to match maskable operation result type}}
  %0 = vector.mask %on { vector.reduction <add>, %c : vector<2xf32> into f32 } : vector<2xi1> -> f64
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{'vector.print' op failed to verify that `source` or `punctuation` are not set when printing strings}}
  vector.print %x : f32 str "both"
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{'vector.print' op operand #0 must be , but got 'tensor<4xf32>'}}
  vector.print %t : tensor<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'vector.step' op result #0 must be vector of index values of ranks 1, but got 'vector<3xi32>'}}
  %0 = vector.step : vector<3xi32>
  return
}
