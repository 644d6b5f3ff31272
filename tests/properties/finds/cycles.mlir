// ARGS: opt --canonicalize --allow-unregistered-dialect
// Casts that undo each other in a circle, and an unreachable block whose address is taken.
%wide = arith.index_cast %index : index to i64
%index = arith.index_cast %wide : i64 to index
"my.use"(%wide) : (i64) -> ()

llvm.func @address() -> !llvm.ptr {
  %0 = llvm.blockaddress <function = @address, tag = <id = 0>> : !llvm.ptr
  llvm.return %0 : !llvm.ptr
^never:
  llvm.blocktag <id = 0>
  llvm.unreachable
}
