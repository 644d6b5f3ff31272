// ARGS: opt --split-input-file --verify-diagnostics
// REFERENCE: same
// expected-error @below {{symbol declaration cannot have public visibility}}
func.func @f()

// -----

// expected-error @below {{arguments may only have dialect attributes}}
func.func private @f(i32 {plain})

// -----

// expected-error @below {{entry block must have 1 arguments to match function signature}}
func.func @f(i32) {
^bb0:
  return
}

// -----

func.func @f() -> i32 {
  // expected-error @below {{has 0 operands, but enclosing function (@f) returns 1}}
  return
}

// -----

func.func @f(%c: i1) -> i32 {
  // expected-error @below {{type of return operand 0 ('i1') doesn't match function result type ('i32')}}
  return %c : i1
}

// -----

func.func @f(%c: i1, %x: i32, %n: index) {
  // expected-error @below {{'g' does not reference a valid function}}
  call @g() : () -> ()
  return
}

// -----

func.func @f(%c: i1, %x: i32, %n: index) {
  // expected-error @below {{incorrect number of operands for callee}}
  call @f(%c) : (i1) -> ()
  return
}

// -----

func.func @f(%c: i1, %x: i32, %n: index) {
  // expected-error @below {{expected operand type 'i1', but provided 'i32' for operand number 0}}
  call @f(%x, %x, %n) : (i32, i32, index) -> ()
  return
}

// -----

func.func @f(%c: i1, %x: i32, %n: index) {
  // expected-error @below {{reference to function with mismatched type}}
  %g = constant @f : () -> ()
  return
}

// -----

func.func @f(%c: i1, %x: i32, %n: index) {
  // expected-error @below {{branch weights cannot all be zero}}
  cf.cond_br %c weights([0, 0]), ^a, ^a
  ^a:
  return
}

// -----

func.func @f(%c: i1, %x: i32, %n: index) {
  // expected-error @below {{branch has 1 operands for successor #1, but target block has 0}}
  cf.switch %x : i32, [default: ^a, 1: ^a(%x : i32)]
  ^a:
  return
}

// -----

func.func @f(%c: i1, %x: i32, %n: index) {
  // expected-error @below {{must have an else block if defining values}}
  %r = scf.if %c -> i32 {
    scf.yield %x : i32
  }
  return
}

// -----

func.func @f(%c: i1, %x: i32, %n: index) {
  // expected-error @below {{region branch point has 0 operands, but region successor needs 1 inputs}}
  %r = scf.execute_region -> i32 {
    // expected-note @below {{region branch point}}
    scf.yield
  }
  return
}

// -----

func.func @f(%c: i1, %x: i32, %n: index) {
  // expected-error @below {{0-th region iter_arg and 0-th yielded value have different type: 'i32' != 'i1'}}
  %r = scf.for %i = %n to %n step %n iter_args(%s = %x) -> i32 {
    scf.yield %c : i1
  }
  return
}

// -----

func.func @f(%c: i1, %x: i32, %n: index) {
  // expected-error @below {{mismatch in number of loop-carried values and defined values}}
  %r:2 = scf.for %i = %n to %n step %n iter_args(%s = %x) -> (i32, i32) {
  }
  return
}

// -----

func.func @f(%c: i1, %x: i32, %n: index) {
  %zero = arith.constant 0 : index
  // expected-error @below {{constant step operand must be positive}}
  scf.parallel (%i) = (%n) to (%n) step (%zero) {
  }
  return
}

// -----

func.func @f(%c: i1, %x: i32, %n: index) {
  // expected-error @below {{expects number of results: 1 to be the same as number of reductions: 0}}
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> i32 {
  }
  return
}

// -----

func.func @f(%c: i1, %x: i32, %n: index) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> i32 {
    scf.reduce(%x : i32) {
    ^bb0(%l: i32, %m: i32):
      // expected-error @below {{must have type 'i32' (the type of the reduction inputs)}}
      scf.reduce.return %c : i1
    }
  }
  return
}

// -----

func.func @f(%c: i1, %x: i32, %n: index) {
  // expected-error @below {{expects the 'before' region to terminate with 'scf.condition'}}
  scf.while : () -> () {
    // expected-note @below {{terminator here}}
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%c: i1, %x: i32, %n: index) {
  // expected-error @below {{has duplicate case value: 2}}
  scf.index_switch %n case 2 { scf.yield } case 2 { scf.yield } default {}
  return
}

// -----

func.func @f(%c: i1, %x: i32, %n: index) {
  // expected-error @below {{expected 1 upper bound values, got 2}}
  scf.forall (%i) in (2, 3) {
  }
  return
}
