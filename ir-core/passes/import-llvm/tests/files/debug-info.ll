; ARGS: translate --import-llvm --mlir-print-debuginfo
; REFERENCE: same
; A type and a subprogram that contain themselves, an inlined location, and each kind of record.
source_filename = "list.c"

@head = global ptr null, !dbg !13

define i32 @walk(ptr %node) !dbg !4 {
  %slot = alloca i32
    #dbg_declare(ptr %slot, !8, !DIExpression(), !9)
  %value = load i32, ptr %node, !dbg !10
    #dbg_value(i32 %value, !8, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !9)
    #dbg_value(i32 7, !8, !DIExpression(), !9)
    #dbg_label(!12, !9)
  ret i32 %value, !dbg !9
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "cc", isOptimized: true, emissionKind: FullDebug)
!1 = !DIFile(filename: "list.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = distinct !DISubprogram(name: "walk", file: !1, line: 3, type: !DISubroutineType(types: !{!3, !5, null}), spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !{!8})
!5 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64)
!6 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "list", size: 64, flags: DIFlagPublic | DIFlagNonTrivial, elements: !{!7})
!7 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !6, baseType: !5, size: 64)
!8 = !DILocalVariable(name: "value", scope: !4, file: !1, line: 4, type: !3)
!9 = !DILocation(line: 4, column: 2, scope: !4)
!10 = !DILocation(line: 9, column: 1, scope: !11, inlinedAt: !9)
!11 = distinct !DISubprogram(name: "first", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!12 = !DILabel(scope: !4, name: "out", file: !1, line: 5)
!13 = !DIGlobalVariableExpression(var: !14, expr: !DIExpression())
!14 = distinct !DIGlobalVariable(name: "head", scope: !0, file: !1, line: 1, type: !5)
