; ARGS: translate --import-llvm
; REFERENCE: same
define void @hints(ptr %p, i1 %c) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  br label %loop
loop:
  %a = load i32, ptr %p, !tbaa !3, !alias.scope !0, !llvm.access.group !7
  store i32 %a, ptr %p, !tbaa !5, !noalias !0
  fence acquire, !mmra !9
  br i1 %c, label %loop, label %done, !llvm.loop !8, !prof !{!"branch_weights", !"expected", i32 2000, i32 1}
done:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"scope"}
!2 = !{!"domain"}
!3 = !{!4, !5, i64 4, i64 1}
!4 = !{!"pair", !5, i64 0, !5, i64 4}
!5 = !{!"int", !6}
!6 = !{!"root"}
!7 = distinct !{}
!8 = distinct !{!8, !{!"llvm.loop.mustprogress"}, !{!"llvm.loop.vectorize.enable", i1 true}, !{!"llvm.loop.vectorize.width", i32 8},
  !{!"llvm.loop.unroll.disable"}, !{!"llvm.licm.disable"}, !{!"llvm.loop.parallel_accesses", !7}}
!9 = !{!"space", !"local"}
