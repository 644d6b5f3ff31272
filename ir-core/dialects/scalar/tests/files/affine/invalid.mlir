// ARGS: opt --split-input-file --verify-diagnostics
// REFERENCE: same
func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to 3 {
    // expected-error @below {{operand cannot be used as a symbol}}
    affine.load %m[symbol(%i)] : memref<?xf32>
  }
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  scf.for %i = %n to %n step %n {
    // expected-error @below {{operand cannot be used as a dimension id}}
    affine.load %m[%i] : memref<?xf32>
  }
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to 3 {
    // expected-error @below {{dimensional operand cannot be used as a symbol}}
    affine.apply affine_map<()[s] -> (s)>()[%i]
  }
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to 3 {
    %pure = arith.addi %n, %n : index
    affine.for %j = 0 to %pure {}
    %may_trap = arith.divsi %n, %n : index
    // expected-error @below {{operand cannot be used as a symbol}}
    affine.for %j = 0 to %may_trap {}
  }
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  // expected-error @below {{affine map num results must equal memref rank}}
  affine.load %m[0, 0] : memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  // expected-error @below {{at least one of the multiply operands has to be either a constant or symbolic}}
  affine.load %m[%n * %n] : memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  // expected-error @below {{missing right operand of binary operator}}
  affine.load %m[%n +] : memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  // expected-error @below {{constant too large for index}}
  affine.load %m[9223372036854775808] : memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  // expected-error @below {{upper loop bound affine map with multiple results requires 'min' prefix}}
  affine.for %i = 0 to affine_map<() -> (1, 2)>() {}
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  // expected-error @below {{expected step to be representable as a positive signed integer}}
  affine.for %i = 0 to 3 step -1 {}
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  // expected-error @below {{dim operand count and integer set dim count must match}}
  affine.if affine_set<(i) : (i >= 0)>() {}
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  %r = affine.for %i = 0 to 3 iter_args(%a = %n) -> index {
    // expected-error @below {{types mismatch between yield op and its parent}}
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  // expected-error @below {{result type cannot match reduction attribute}}
  %r = affine.parallel (%i) = (0) to (3) reduce ("addi") -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  // expected-error @below {{must all match}}
  affine.parallel (%i) = (0, 0) to (3) {}
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  // expected-error @below {{requires memref and vector types of the same elemental type}}
  affine.vector_load %m[0] : memref<?xf32>, vector<3xi8>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  // expected-error @below {{no basis element may be statically non-positive}}
  %r:2 = affine.delinearize_index %n into (2, 0) : index, index
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index, %x: f32) {
  // expected-error @below {{expected two stride related operands}}
  affine.dma_start %m[0], %m[1], %m[2], %n, %n : memref<?xf32>, memref<?xf32>, memref<?xf32>
  return
}
