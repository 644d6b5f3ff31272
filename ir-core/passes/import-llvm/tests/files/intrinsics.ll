; ARGS: translate --import-llvm
; REFERENCE: same
declare i32 @llvm.x86.sse2.pmovmskb.128(<16 x i8>) nocallback nofree nosync nounwind willreturn memory(none)

define void @scalars(i32 %n, double %x, ptr %p) {
  %list = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %list)
  %a = call nsz double @llvm.fmuladd.f64(double %x, double %x, double 1.0)
  %b = call i32 @llvm.ctlz.i32(i32 %n, i1 true)
  %c = call i32 @llvm.abs.i32(i32 %n, i1 false)
  %d = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %n, i32 3)
  %e = call i8 @llvm.ucmp.i8.i32(i32 %n, i32 3)
  %f = call i1 @llvm.is.fpclass.f64(double %x, i32 3)
  %g = call i32 @llvm.expect.with.probability.i32(i32 %n, i32 1, double 0.75)
  %h = call { double, i32 } @llvm.frexp.f64.i32(double %x)
  %i = call float @llvm.experimental.constrained.fptrunc.f32.f64(double %x, metadata !"round.upward", metadata !"fpexcept.strict")
  %j = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  call void @llvm.invariant.end.p0(ptr %j, i64 4, ptr %p)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr %list, i64 8, i1 false)
  call void @llvm.memset.inline.p0.i32(ptr %p, i8 0, i32 8, i1 true)
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 1)
  call void @llvm.va_copy.p0(ptr %list, ptr %p)
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 8)]
  call void @llvm.assume(i1 %f)
  call void @llvm.ubsantrap(i8 2)
  ret void
}

define void @vectors(<4 x float> %v, <4 x i1> %m, ptr %p, <4 x ptr> %ps) {
  %a = call reassoc float @llvm.vector.reduce.fadd.v4f32(float 0.0, <4 x float> %v)
  %b = call <4 x float> @llvm.masked.load.v4f32.p0(ptr align 8 %p, <4 x i1> %m, <4 x float> %v)
  %c = call <4 x float> @llvm.masked.gather.v4f32.v4p0(<4 x ptr> %ps, i32 4, <4 x i1> %m, <4 x float> %v)
  call void @llvm.masked.store.v4f32.p0(<4 x float> %v, ptr align 16 %p, <4 x i1> %m)
  call void @llvm.masked.scatter.v4f32.v4p0(<4 x float> %v, <4 x ptr> align 4 %ps, <4 x i1> %m)
  call void @llvm.masked.compressstore.v4f32(<4 x float> %v, ptr align 4 %p, <4 x i1> %m)
  %d = call <2 x float> @llvm.vector.extract.v2f32.v4f32(<4 x float> %v, i64 2)
  %e = call <4 x float> @llvm.vector.insert.v4f32.v2f32(<4 x float> %v, <2 x float> %d, i64 0)
  %f = call <4 x float> @llvm.matrix.multiply.v4f32.v4f32.v4f32(<4 x float> %v, <4 x float> %v, i32 2, i32 2, i32 2)
  %g = call <4 x float> @llvm.matrix.column.major.load.v4f32.i64(ptr %p, i64 2, i1 false, i32 2, i32 2)
  call void @llvm.matrix.column.major.store.v4f32.i64(<4 x float> %g, ptr %p, i64 2, i1 false, i32 2, i32 2)
  %h = call <4 x float> @llvm.vp.fadd.v4f32(<4 x float> %v, <4 x float> %v, <4 x i1> %m, i32 3)
  %i = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 0, i32 3)
  %j = call i32 @llvm.x86.sse2.pmovmskb.128(<16 x i8> noundef zeroinitializer)
  ret void
}

declare <4 x float> @llvm.masked.gather.v4f32.v4p0(<4 x ptr>, i32, <4 x i1>, <4 x float>)
