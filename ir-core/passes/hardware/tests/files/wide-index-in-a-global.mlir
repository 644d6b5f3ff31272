// ARGS: opt --lower-scf-to-calyx --verify-diagnostics

memref.global constant @table : memref<2xindex> = dense<[1, 99999999999]>

func.func @look_up(%i: index) -> index {
  // expected-error @below {{an index has 32 bits in hardware, which do not hold 99999999999}}
  %table = memref.get_global @table : memref<2xindex>
  %entry = memref.load %table[%i] : memref<2xindex>
  return %entry : index
}
