; ARGS: translate --import-llvm
; REFERENCE: same
@a = global i64 ptrtoint (ptr null to i64)
@b = global ptr inttoptr (i64 8 to ptr)
@c = global i32 trunc (i64 add (i64 3, i64 4) to i32)
@d = global ptr getelementptr (i8, ptr null, i64 4)
@e = global ptr getelementptr (i8, ptr getelementptr (i8, ptr @a, i64 4), i64 4)
@f = global float bitcast (i32 1 to float)
@g = global i64 ptrtoint (ptr inttoptr (i64 8 to ptr) to i64)
@j = global {} {}
@k = global <{}> zeroinitializer
@l = global [2 x {i8}] zeroinitializer
@m = global [2 x [0 x i8]] zeroinitializer
@n = global [2 x <2 x i8>] zeroinitializer
@o = global {i8,i8} {i8 undef, i8 poison}
@p = global [2 x i8] [i8 undef, i8 poison]
@q = global <2 x i8> <i8 undef, i8 poison>
@r = global [2 x float] [float -0.0, float 0.0]
@s = global [2 x [2 x i8]] [[2 x i8] c"ab", [2 x i8] undef]
@t = global [1 x i32] [i32 4]
@u = global [2 x [2 x i1]] [[2 x i1] [i1 1, i1 0], [2 x i1] [i1 1, i1 1]]
%0 = type {i8}
%1 = type {i16}
@v = external global %0
@w = external global %1
%op = type opaque
@more.arr = global [2 x [2 x i32]] [[2 x i32] [i32 1, i32 2], [2 x i32] zeroinitializer]
@more.arr2 = global [2 x [2 x i8]] [[2 x i8] c"ab", [2 x i8] [i8 1, i8 2]]
@more.arr3 = global [2 x i8] [i8 1, i8 2]
@more.z = global [4 x i32] zeroinitializer
@more.z8 = global [4 x i8] c"\00\00\00\00"
@more.z0 = global [0 x i8] zeroinitializer
@more.z1 = global [0 x i32] []
@more.zv = global <2 x float> zeroinitializer
@more.av = global [2 x <2 x float>] [<2 x float> <float 1.0, float 2.0>, <2 x float> splat (float 3.0)]
@more.ai1 = global [2 x i1] [i1 true, i1 false]
@more.ai128 = global [2 x i128] [i128 1, i128 2]
@more.af80 = global [1 x x86_fp80] [x86_fp80 0xK3FFF8000000000000000]
@more.f80 = global x86_fp80 0xK3FFF8000000000000000
@more.f128 = global fp128 0xL00000000000000003FFF000000000000
@more.h = global half 0xH3C00
@more.bf = global bfloat 0xR3F80
@more.b = global i1 true
@more.u = global i32 undef
@more.au = global [2 x i32] [i32 1, i32 undef]
@more.n = global ptr null
@more.s2 = global {i32, i32} { i32 0, i32 0 }
@more.s3 = global {i32, i32} { i32 undef, i32 undef }
@more.g0 = global ptr getelementptr ([4 x i32], ptr @more.z, i64 0, i64 0)
@more.d = global i64 sub (i64 ptrtoint (ptr @more.z to i64), i64 ptrtoint (ptr @more.n to i64))
@more.e = external global %op
@more.ew = extern_weak global i8
@more.vp = global <2 x ptr> <ptr @more.z, ptr null>
@more.vz = global <2 x ptr> zeroinitializer
@vtable = global ptr getelementptr inbounds ({ [5 x ptr] }, ptr @a, i32 0, i32 0, i32 2)
@0 = private constant [2 x i8] c"a\00"
@"quoted \22name\22" = global ptr @0
@numbers = global [3 x i128] [i128 -1, i128 u0xFF, i128 18446744073709551616]
@nans = global [2 x float] [float 0x7FF4000000000000, float 0xFFF8000000000000]

define <vscale x 2 x i32> @scalable() {
  %sum = add <vscale x 2 x i32> splat (i32 1), zeroinitializer
  ret <vscale x 2 x i32> %sum
}
