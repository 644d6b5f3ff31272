; ARGS: translate --import-llvm
; REFERENCE: same
%node = type { i32, %node*, void (%node*, ...)* }

@first = global %node zeroinitializer
@raw = global i8* bitcast (%node* @first to i8*)

define i32 @read(%node* nocapture %n, i8 addrspace(1)* %far) argmemonly readonly {
  %slot = alloca i8
  call void @llvm.lifetime.start.p0i8(i64 1, i8* %slot)
  getelementptr %node, %node* %n, i32 0, i32 0
  load i32, i32* %1, align 4
  ret i32 %2
}

declare void @llvm.lifetime.start.p0i8(i64, i8*)
