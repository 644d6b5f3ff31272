; ARGS: translate --import-llvm
; Each kind of thing that is left out gets one warning. `externally_initialized` is kept.
target datalayout = "e-v128:64"
@shared = dllexport externally_initialized global i32 0

define i32 @f(ptr dead_on_unwind %p) {
  %a = load i32, ptr %p, !range !0
  %b = load i32, ptr %p, !range !0
  %c = icmp samesign ult i32 %a, %b
  %d = call i32 @f(ptr %p) cold ["deopt"()]
  ret i32 %d
never:
  ret i32 1
}

!0 = !{i32 0, i32 5}
