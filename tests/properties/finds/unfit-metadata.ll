; ARGS: translate --import-llvm --mlir-print-debuginfo
; What would break the rules of an attribute is left out, so that the output can be read again.
@g = global i32 0, !dbg !10

define void @f() "target-features"="sse" !dbg !3 {
  ret void
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"CG Profile", i32 3}
!1 = !{i32 1, !"ProfileSummary", !"text"}
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", scope: !2, file: !2, unit: !4, spFlags: 1073741824, retainedNodes: !{!DIExpression()})
!4 = !DICompileUnit(language: DW_LANG_C, file: !2)
!5 = !DIDerivedType(tag: DW_TAG_member, extraData: !DIExpression())
!6 = !DICompositeType(tag: DW_TAG_structure_type, flags: 131072, elements: !{!5})
!10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
!11 = distinct !DIGlobalVariable(name: "g", file: !2, type: !6)
