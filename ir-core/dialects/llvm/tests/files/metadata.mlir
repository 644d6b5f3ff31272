// ARGS: opt --verify-roundtrip
// REFERENCE: same
#file = #llvm.di_file<"list.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, isOptimized = false, emissionKind = Full>
#self = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>
#next = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #self, sizeInBits = 64, offsetInBits = 0, dwarfAddressSpace = 0>
#list = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_structure_type, name = "list", flags = "Public|NonTrivial", elements = #next, #llvm.di_subrange<count = 2>>
#function = #llvm.di_subprogram<compileUnit = #unit, name = "walk", subprogramFlags = Definition, type = <types = #llvm.di_null_type, #list>>
#variable = #llvm.di_local_variable<name = "head", scope = #function, arg = 1, type = #list>
#root = #llvm.tbaa_root<id = "C">
#int = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#domain = #llvm.alias_scope_domain<id = distinct[2]<>, description = "walk">
#group = #llvm.access_group<id = distinct[3]<>>
llvm.func @walk(%p: !llvm.ptr) {
  llvm.intr.dbg.declare #variable = %p : !llvm.ptr
  llvm.intr.dbg.value #variable #llvm.di_expression<[DW_OP_deref, DW_OP_LLVM_convert(16, DW_ATE_signed)]> = %p : !llvm.ptr
  llvm.br ^loop
^loop:
  %0 = llvm.load %p {tbaa = [#llvm.tbaa_tag<base_type = #int, access_type = #int, offset = 0>],
    alias_scopes = [#llvm.alias_scope<id = "p", domain = #domain>], access_groups = [#group]} : !llvm.ptr -> i32
  llvm.br ^loop {loop_annotation = #llvm.loop_annotation<unroll = <count = 4 : i32>, mustProgress = true, parallelAccesses = #group>}
}
