// ARGS: opt --convert-to-llvm --verify-diagnostics --split-input-file
// expected-error @below {{`'linkage' has a value that 'llvm.func' takes` does not hold}}
func.func private @f() attributes {llvm.linkage}

// -----

// expected-error @below {{`'alignment' has a value that 'llvm.func' takes` does not hold}}
func.func private @g() attributes {alignment = "wide"}
