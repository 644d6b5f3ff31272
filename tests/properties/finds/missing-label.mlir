// ARGS: opt --cir-to-llvm
cir.func @f() -> !cir.ptr<!cir.void> {
  %0 = cir.const #cir.block_addr_info<@f, "gone"> : !cir.ptr<!cir.void>
  cir.return %0 : !cir.ptr<!cir.void>
}
