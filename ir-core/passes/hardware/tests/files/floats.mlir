// ARGS: opt --lower-scf-to-calyx=cider-source-location-metadata
// CHECK: calyx.entrypoint = "main", calyx.metadata = ["loc({{.*}}:13:8)"
// CHECK: calyx.invoke @halve_instance[arg_mem_0 = mem_0](%halve_instance.x = %in0) -> (i32)
// CHECK: calyx.component @halve(%x: i32,
// CHECK: calyx.constant @cst_0 <5.000000e-01 : f32> : i32
// CHECK: calyx.assign %std_mulFN_0.right = %cst : i32
// CHECK: calyx.assign %std_compareFN_0.signaling = %true : i1
// CHECK: calyx.assign %compare_port_0_reg.in = %std_compareFN_0.lt : i1
// CHECK: calyx.enable @bb0_0 {pos = 0 : i64}

func.func @halve(%x: f32 {calyx.port_name = "x"}, %m: memref<i1>) {
  %half = arith.constant 0.5 : f32
  %y = arith.mulf %x, %half : f32
  %is_less = arith.cmpf olt, %y, %x : f32
  memref.store %is_less, %m[] : memref<i1>
  return
}
