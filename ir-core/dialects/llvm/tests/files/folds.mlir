// ARGS: opt --canonicalize
// REFERENCE: same
llvm.func @numbers() -> i64 {
  %one = llvm.mlir.constant(1 : i8) : i8
  %seven = llvm.mlir.constant(7 : i8) : i8
  %high = llvm.shl %one, %seven : i8
  %both = llvm.or %high, %one : i8
  %wide = llvm.zext %both : i8 to i64
  llvm.return %wide : i64
}

llvm.func @shift_too_far() -> i8 {
  %eight = llvm.mlir.constant(8 : i8) : i8
  %poison = llvm.shl %eight, %eight : i8
  llvm.return %poison : i8
}

llvm.func @addresses(%p: !llvm.ptr) -> !llvm.ptr {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %two = llvm.mlir.constant(2 : i64) : i64
  %huge = llvm.mlir.constant(4294967296 : i64) : i64
  %same = llvm.getelementptr %p[%zero] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %far = llvm.getelementptr %same[%huge, %two] : (!llvm.ptr, i64, i64) -> !llvm.ptr, !llvm.array<4 x i8>
  llvm.return %far : !llvm.ptr
}

llvm.func @members(%a: i32, %b: i32) -> i32 {
  %0 = llvm.mlir.undef : !llvm.array<2 x i32>
  %1 = llvm.insertvalue %a, %0[0] : !llvm.array<2 x i32>
  %2 = llvm.insertvalue %b, %1[1] : !llvm.array<2 x i32>
  %3 = llvm.extractvalue %2[0] : !llvm.array<2 x i32>
  %4 = llvm.bitcast %3 : i32 to f32
  %5 = llvm.bitcast %4 : f32 to i32
  llvm.return %5 : i32
}

llvm.func @effects(%n: i32, %p: !llvm.ptr) -> i1 {
  %unused = llvm.load %p : !llvm.ptr -> i32
  %kept = llvm.load volatile %p : !llvm.ptr -> i32
  %slot = llvm.alloca %n x i8 : (i32) -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %is_null = llvm.icmp "eq" %null, %slot : !llvm.ptr
  llvm.return %is_null : i1
}
