; ARGS: translate --import-llvm
; REFERENCE: same
target datalayout = "E-m:o-p:32:32-p1:64:64:64:32-i64:64-f80:32-n8:32-S64-Fn16-A5"
target triple = "armeb-none-eabi"
module asm "first"
module asm "second"

$shared = comdat any
$big = comdat largest

@shared = linkonce_odr hidden thread_local addrspace(1) global i32 3, section "data", comdat, align 4 #1
@weak = extern_weak global i8
@llvm.used = appending global [1 x ptr] [ptr @weak], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @pick, ptr null }]
@near = global ptr dso_local_equivalent @pick
@other = weak unnamed_addr alias i32, ptr @pick
@chosen = ifunc i32 (i32), ptr @pick

define internal ptr @pick() unnamed_addr comdat($big) gc "shadow-stack" !prof !0 {
  ret ptr null
}

define void @aligned() align 16 {
  ret void
}

declare zeroext i8 @attributes(ptr byval({ i8, i8 }) align 8 captures(none), i32 range(i32 0, 5) inreg, ...) #0

attributes #0 = { noreturn "zebra" cold allocsize(1) allockind("alloc,zeroed") alignstack=16 vscale_range(1,2)
  uwtable(sync) "frame-pointer"="all" "no-nans-fp-math"="true" "target-cpu"="cortex-m4" "target-features"="+a,-b"
  "prefer-vector-width"="128" "reciprocal-estimates"="all" "aarch64_new_za" "fp-contract"="fast"
  convergent memory(read, argmem: readwrite) }
attributes #1 = { "key"="value" }

!llvm.module.flags = !{!1, !2, !3}
!llvm.ident = !{!4}
!llvm.linker.options = !{!4}
!llvm.dependent-libraries = !{!4}
!0 = !{!"function_entry_count", i64 4}
!1 = !{i32 7, !"PIC Level", i32 2}
!2 = !{i32 1, !"abi", !"hard"}
!3 = !{i32 5, !"CG Profile", !{!{ptr @pick, ptr @aligned, i64 9}}}
!4 = !{!"text"}
