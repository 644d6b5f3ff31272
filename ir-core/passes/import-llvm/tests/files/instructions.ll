; ARGS: translate --import-llvm
; REFERENCE: same
%pair = type { i32, ptr }
@type = external global ptr
@target = global ptr blockaddress(@branches, %again)
declare i32 @personality(...)
declare void @log(i32, ...)
declare i32 @pure(i32) memory(none)

define void @memory(i32 %n, ptr %p) {
  %slot = alloca i64
  %slots = alloca { i8, i64 }, i64 3, addrspace(5)
  %a = load volatile <3 x i16>, ptr %p, !nontemporal !0, !invariant.load !1
  %b = load atomic ptr, ptr %p syncscope("agent") acquire, align 8, !dereferenceable_or_null !2
  store i128 1, ptr %p
  %c = atomicrmw volatile and ptr %p, i32 1 seq_cst
  %d = cmpxchg weak ptr %p, i32 1, i32 2 acq_rel monotonic
  fence syncscope("singlethread") release
  %e = getelementptr nusw %pair, ptr %p, i32 %n, i32 1
  %f = getelementptr inbounds nuw i8, ptr %p, <2 x i64> <i64 0, i64 1>
  %g = va_arg ptr %p, i32
  ret void
}

define float @values(i32 %n, float %x, <2 x i32> %v, %pair %s) {
  %a = shl nuw nsw i32 %n, 3
  %b = ashr exact i32 %a, 1
  %c = or disjoint i32 %b, 1
  %d = trunc nuw i32 %c to i1
  %e = uitofp nneg i32 %c to float
  %f = fcmp nnan ord float %e, %x
  %g = select fast i1 %f, float %e, float 2.5
  %h = shufflevector <2 x i32> %v, <2 x i32> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  %i = insertelement <2 x i32> %v, i32 7, i8 1
  %j = insertvalue %pair %s, i32 %n, 0
  %k = extractvalue %pair %j, 1
  %l = freeze ptr %k
  %m = fneg float %g
  ret float %m
}

define i32 @branches(i32 %n, ptr %p) {
entry:
  br label %choose
again:
  %count = phi i32 [ %later, %choose ], [ %count, %again ]
  indirectbr ptr %p, [label %again, label %done]
choose:
  %later = add i32 %n, 1
  switch i32 %n, label %done [ i32 -1, label %again  i32 2, label %done ], !prof !3
done:
  %result = phi i32 [ 5, %choose ], [ 5, %choose ], [ %count, %again ]
  ret i32 %result
}

define i32 @calls(i32 %n, ptr %p) personality ptr @personality {
entry:
  call void (i32, ...) @log(i32 noundef 1, ptr %p) nounwind
  call void @log(i64 1)
  %a = notail call fastcc signext i32 %p(i32 %n) noinline
  %b = tail call i32 @pure(i32 %a)
  %c = call i32 asm sideeffect inteldialect "nop", "=r,*m"(ptr elementtype(i32) %p)
  call void asm "", "~{memory}"()
  %d = invoke i32 @pure(i32 %b) to label %next unwind label %pad
next:
  %e = phi i32 [ %d, %entry ]
  ret i32 %e
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr @type filter [1 x ptr] [ptr @type]
  resume { ptr, i32 } %caught
}

!0 = !{i32 1}
!1 = !{}
!2 = !{i64 8}
!3 = !{!"branch_weights", i32 1, i32 2, i32 3}
