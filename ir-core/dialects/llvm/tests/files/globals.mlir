// ARGS: opt --verify-roundtrip
// REFERENCE: same
module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 32>, "dlti.endianness" = "big",
    !llvm.ptr = dense<[32, 32, 64]> : vector<3xi64>>,
  dlti.target_system_spec = #dlti.target_system_spec<"CPU" = #dlti.target_device_spec<"cache" = 64>>} {
llvm.comdat @groups {
  llvm.comdat_selector @one largest
}
llvm.mlir.global @declared() : !llvm.struct<"hidden", opaque>
llvm.mlir.global private unnamed_addr constant @text("hi\00") : !llvm.array<3 x i8>
llvm.mlir.global linkonce_odr hidden thread_local @one(1.5 : f32) comdat(@groups::@one) {addr_space = 2 : i32} : f32
llvm.mlir.global internal @computed() : !llvm.ptr<2> {
  %0 = llvm.mlir.addressof @one : !llvm.ptr<2>
  llvm.return %0 : !llvm.ptr<2>
}
llvm.mlir.alias weak protected @other {dso_local} : i8 {
  %0 = llvm.mlir.addressof @text : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.ifunc weak_odr hidden @chosen : !llvm.func<void ()>, !llvm.ptr @choose
llvm.func internal local_unnamed_addr coldcc @choose() -> (!llvm.ptr {llvm.nonnull}) vscale_range(1, 4)
    comdat(@groups::@one) attributes {no_inline, frame_pointer = #llvm.framePointerKind<"non-leaf">} {
  %0 = llvm.dso_local_equivalent @choose : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.func @types(!llvm.struct<"list", (i32, array<0 x struct<"list">>)>, !llvm.struct<packed (i8, !llvm.ptr<1>)>,
  !llvm.x86_amx, !llvm.ppc_fp128, !llvm.target<"spirv.Image", ptr, 0, 1>, vector<[2]x!llvm.ptr>,
  i8 {llvm.range = #llvm.constant_range<i8, -3, 7>}, ...)
llvm.mlir.global_ctors ctors = [@choose], priorities = [7 : i32], data = [#llvm.zero]
llvm.linker_options ["-lm"]
llvm.module_flags [#llvm.mlir.module_flag<max, "PIE Level", 2 : i32>]
}
