// ARGS: opt --canonicalize
// REFERENCE: same

func.func @constants() -> (i32, vector<2x2xi32>, vector<2x3xi32>, vector<3xi32>, vector<1xi16>, i32) {
  %c1 = arith.constant 1 : index
  %table = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %pair = arith.constant dense<[8, 9]> : vector<2xi32>
  %bytes = arith.constant dense<1> : vector<2xi8>
  %six = vector.extract %table[%c1, 2] : i32 from vector<2x3xi32>
  %right = vector.extract_strided_slice %table {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x3xi32> to vector<2x2xi32>
  %patched = vector.insert_strided_slice %pair, %table {offsets = [1, 1], strides = [1]} : vector<2xi32> into vector<2x3xi32>
  %picked = vector.shuffle %pair, %pair [3, 0, 1] : vector<2xi32>, vector<2xi32>
  %wide = vector.bitcast %bytes : vector<2xi8> to vector<1xi16>
  %poison = vector.extract %pair[-1] : i32 from vector<2xi32>
  return %six, %right, %patched, %picked, %wide, %poison : i32, vector<2x2xi32>, vector<2x3xi32>, vector<3xi32>, vector<1xi16>, i32
}

func.func @lanes(%m: vector<2x3xf32>, %r: vector<3xf32>, %x: f32) -> (f32, f32, f32, f32, vector<3xf32>, vector<6xf32>) {
  %put = vector.insert %r, %m[1] : vector<3xf32> into vector<2x3xf32>
  %turned = vector.transpose %put, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  %new = vector.extract %turned[2, 1] : f32 from vector<3x2xf32>
  %old = vector.extract %turned[2, 0] : f32 from vector<3x2xf32>
  %flat = vector.shape_cast %m : vector<2x3xf32> to vector<6xf32>
  %fifth = vector.extract %flat[4] : f32 from vector<6xf32>
  %tall = vector.broadcast %r : vector<3xf32> to vector<4x3xf32>
  %again = vector.extract %tall[3, 1] : f32 from vector<4x3xf32>
  %alike = vector.from_elements %x, %x, %x : vector<3xf32>
  %zipped = vector.shuffle %r, %alike [0, 3, 1, 4, 2, 5] : vector<3xf32>, vector<3xf32>
  return %new, %old, %fifth, %again, %alike, %zipped : f32, f32, f32, f32, vector<3xf32>, vector<6xf32>
}

func.func @masks(%b: memref<8xf32>, %i: index, %v: vector<4xf32>) -> (vector<4xf32>, f32, vector<4xi1>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %none = vector.create_mask %c0 : vector<4xi1>
  %some = vector.create_mask %c3 : vector<4xi1>
  %all = vector.create_mask %c9 : vector<4xi1>
  %loaded = vector.maskedload %b[%i], %all, %v : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %b[%i], %none, %v : memref<8xf32>, vector<4xi1>, vector<4xf32>
  %sum = vector.mask %all { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %loaded, %sum, %some : vector<4xf32>, f32, vector<4xi1>
}

func.func @transfers(%t: tensor<8xf32>, %v: vector<4xf32>, %w: vector<4xf32>, %x: f32) -> (vector<4xf32>, tensor<8xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %low = vector.transfer_write %v, %t[%c0] : vector<4xf32>, tensor<8xf32>
  %high = vector.transfer_write %w, %low[%c4] : vector<4xf32>, tensor<8xf32>
  %back = vector.transfer_read %high[%c0], %x : tensor<8xf32>, vector<4xf32>
  %last = vector.transfer_write %v, %high[%c4] : vector<4xf32>, tensor<8xf32>
  return %back, %last : vector<4xf32>, tensor<8xf32>
}
