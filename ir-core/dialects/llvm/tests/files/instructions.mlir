// ARGS: opt --verify-roundtrip
// REFERENCE: same
llvm.func @arithmetic(%a: i32, %v: vector<2xi32>, %x: f32, %p: !llvm.ptr) {
  %0 = llvm.add %a, %a overflow<nuw, nsw> {note} : i32
  %1 = llvm.sub %a, %a overflow<none> : i32
  %2 = llvm.udiv exact %v, %v : vector<2xi32>
  %3 = llvm.or disjoint %a, %a : i32
  %4 = llvm.fmul %x, %x {fastmathFlags = #llvm.fastmath<nnan, ninf>} : f32
  %5 = llvm.fcmp "_true" %x, %x : f32
  %6 = llvm.icmp "ult" %v, %v : vector<2xi32>
  %7 = llvm.icmp "ne" %p, %p : !llvm.ptr
  %8 = llvm.select %6, %v, %2 : vector<2xi1>, vector<2xi32>
  %9 = llvm.trunc %a overflow<nsw> : i32 to i8
  %10 = llvm.zext nneg %a : i32 to i64
  %11 = llvm.inttoptr %a dereferenceable<bytes = 4> : i32 to !llvm.ptr
  %12 = llvm.extractelement %v[%a : i32] : vector<2xi32>
  %13 = llvm.insertelement %a, %v[%9 : i8] : vector<2xi32>
  %14 = llvm.shufflevector %v, %13 [0, -1, 3] : vector<2xi32>
  %15 = llvm.mlir.poison : !llvm.struct<(i8, array<2 x i32>)>
  %16 = llvm.insertvalue %a, %15[1, 0] : !llvm.struct<(i8, array<2 x i32>)>
  %17 = llvm.extractvalue %16[1] : !llvm.struct<(i8, array<2 x i32>)>
  %18 = llvm.mlir.constant([1 : i8, 2.0 : f32]) : !llvm.struct<(i8, f32)>
  llvm.return
}

llvm.func @memory(%n: i32, %p: !llvm.ptr) {
  %0 = llvm.alloca inalloca %n x i32 {alignment = 0} : (i32) -> !llvm.ptr
  %1 = llvm.getelementptr inbounds | nuw %p[%n, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8, i8)>
  %2 = llvm.load volatile %p atomic syncscope("block") acquire invariant {alignment = 4} : !llvm.ptr -> i32
  llvm.store %2, %1 invariant_group {nontemporal} : i32, !llvm.ptr
  %3 = llvm.atomicrmw _xor %p, %n monotonic : !llvm.ptr, i32
  %4 = llvm.cmpxchg weak %p, %n, %3 acq_rel acquire : !llvm.ptr, i32
  llvm.fence seq_cst
  %5 = llvm.va_arg %p : (!llvm.ptr) -> f64
  llvm.return
}

llvm.func @branches(%a: i32, %c: i1, %p: !llvm.ptr) -> i32 {
  llvm.cond_br %c weights([1, 9]), ^choose, ^done
^choose:
  llvm.switch %a : i32, ^again(%a : i32) [-1: ^again(%a : i32), 2: ^done]
^again(%b: i32):
  llvm.blocktag <id = 3>
  %here = llvm.blockaddress <function = @branches, tag = <id = 3>> : !llvm.ptr
  llvm.indirectbr %here : !llvm.ptr, [^again(%b : i32), ^done]
^done:
  llvm.return %a : i32
}

llvm.func @log(!llvm.ptr, ...)

llvm.func @calls(%a: i32, %c: i1, %p: !llvm.ptr) attributes {personality = @log} {
  %0 = llvm.call tail @branches(%a, %c, %p) ["one"(%a : i32), "none"()] {no_unwind}
    : (i32 {llvm.noundef}, i1, !llvm.ptr) -> (i32 {llvm.signext})
  llvm.call @log(%p, %a) vararg(!llvm.func<void (ptr, ...)>) : (!llvm.ptr, i32) -> ()
  %1 = llvm.call_intrinsic "llvm.readcyclecounter"() : () -> i64
  %2 = llvm.inline_asm has_side_effects asm_dialect = intel "bswap $0", "=r,0" %a : (i32) -> i32
  llvm.intr.assume %c ["align"(%p, %a : !llvm.ptr, i32)] : i1
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.invoke fastcc %p(%a) to ^next unwind ^pad : !llvm.ptr, (i32) -> ()
^next:
  llvm.unreachable
^pad:
  %exception = llvm.landingpad cleanup (catch %null : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.resume %exception : !llvm.struct<(ptr, i32)>
}
