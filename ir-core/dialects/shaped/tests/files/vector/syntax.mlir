// ARGS: opt
// REFERENCE: same

#dot = {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
        iterator_types = ["parallel", "reduction"]}

func.func @values(%x: f32, %i: index, %r: vector<3xf32>, %c: vector<2xf32>, %m: vector<2x3xf32>, %s: vector<[4]xf32>) {
  %product = vector.contract #dot %m, %r, %c {note} : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  %outer = vector.outerproduct %c, %r : vector<2xf32>, vector<3xf32>
  %scaled = vector.outerproduct %c, %x, %c {kind = #vector.kind<maximumf>} : vector<2xf32>, f32
  %sum = vector.reduction <add>, %r, %x fastmath<reassoc> : vector<3xf32> into f32
  %rows = vector.multi_reduction <minnumf>, %m, %c [1] : vector<2x3xf32> to vector<2xf32>
  %running:2 = vector.scan <mul>, %m, %r {inclusive = false, reduction_dim = 0} : vector<2x3xf32>, vector<3xf32>
  %fused = vector.fma %r, %r, %r : vector<3xf32>
  %wide = vector.broadcast %s : vector<[4]xf32> to vector<2x[4]xf32>
  %picked = vector.shuffle %r, %c [4, -1, 0] : vector<3xf32>, vector<2xf32>
  %zipped = vector.interleave %s, %s : vector<[4]xf32> -> vector<[8]xf32>
  %even, %odd = vector.deinterleave %zipped : vector<[8]xf32> -> vector<[4]xf32>
  %lane = vector.extract %m[%i, 2] : f32 from vector<2x3xf32>
  %changed = vector.insert %r, %m[%i] : vector<3xf32> into vector<2x3xf32>
  %lanes:2 = vector.to_elements %c : vector<2xf32>
  %swapped = vector.from_elements %lanes#1, %lanes#0 : vector<1x2xf32>
  %filled = vector.scalable.insert %c, %s[2] : vector<2xf32> into vector<[4]xf32>
  %run = vector.scalable.extract %s[2] : vector<2xf32> from vector<[4]xf32>
  %patched = vector.insert_strided_slice %c, %m {offsets = [1, 1], strides = [1]} : vector<2xf32> into vector<2x3xf32>
  %row = vector.extract_strided_slice %m {offsets = [1], sizes = [1], strides = [1]} : vector<2x3xf32> to vector<1x3xf32>
  %flat = vector.shape_cast %m : vector<2x3xf32> to vector<6xf32>
  %bytes = vector.bitcast %m : vector<2x3xf32> to vector<2x12xi8>
  %turned = vector.transpose %m, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  %scale = vector.vscale
  %steps = vector.step : vector<[2]xindex>
  vector.print %m : vector<2x3xf32>
  vector.print %x : f32 punctuation <comma>
  vector.print punctuation <open>
  vector.print str "done\n"
  return
}

func.func @memory(%b: memref<4x8xf32>, %t: tensor<?x?xf32>, %i: index, %x: f32, %v: vector<4xf32>, %at: vector<4xi32>) {
  %on = vector.constant_mask [3] : vector<4xi1>
  %grid = vector.create_mask %i, %i : vector<3x2xi1>
  %plain = vector.load %b[%i, %i] {alignment = 16, nontemporal = true} : memref<4x8xf32>, vector<4xf32>
  vector.store %v, %b[%i, %i] : memref<4x8xf32>, vector<4xf32>
  %some = vector.maskedload %b[%i, %i], %on, %v : memref<4x8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %b[%i, %i], %on, %v : memref<4x8xf32>, vector<4xi1>, vector<4xf32>
  %spread = vector.expandload %b[%i, %i], %on, %v : memref<4x8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %b[%i, %i], %on, %v : memref<4x8xf32>, vector<4xi1>, vector<4xf32>
  %far = vector.gather %t[%i, %i][%at], %on, %v : tensor<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %b[%i, %i][%at], %on, %v : memref<4x8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  %new = vector.scatter %t[%i, %i][%at], %on, %v : tensor<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<?x?xf32>
  %whole = vector.type_cast %b : memref<4x8xf32> to memref<vector<4x8xf32>>
  %block = vector.transfer_read %t[%i, %i], %x, %grid {in_bounds = [true, false], permutation_map = affine_map<(a, b) -> (b, a)>} : tensor<?x?xf32>, vector<2x3xf32>
  %written = vector.transfer_write %v, %t[%i, %i] : vector<4xf32>, tensor<?x?xf32>
  %read = vector.mask %on, %v { vector.transfer_read %b[%i, %i], %x : memref<4x8xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %on { vector.transfer_write %v, %b[%i, %i] : vector<4xf32>, memref<4x8xf32> } : vector<4xi1>
  %same = vector.mask %on { vector.yield %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %on {} : vector<4xi1>
  return
}
