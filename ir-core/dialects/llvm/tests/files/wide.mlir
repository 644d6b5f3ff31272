// ARGS: opt --canonicalize

// No constant is computed past the limit on the bits of an integer.
// CHECK: llvm.zext
llvm.func @wide() -> i16000000 {
  %0 = llvm.mlir.constant(1 : i32) : i32
  %1 = llvm.zext %0 : i32 to i16000000
  llvm.return %1 : i16000000
}
