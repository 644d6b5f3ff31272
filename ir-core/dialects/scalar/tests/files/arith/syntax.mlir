// ARGS: opt --allow-unregistered-dialect --verify-roundtrip
// REFERENCE: same
%i, %f, %v, %m, %n, %z = "t.inputs"() : () -> (i32, f32, vector<4xf32>, vector<4xi1>, index, complex<f32>)
%0 = arith.constant -1 : i32
%1 = arith.constant {tag} 4 : index
%2 = arith.constant true
%3 = arith.constant dense<1.5> : vector<[4]xf32>
%4 = arith.addi %i, %0 overflow<nuw, nsw> : i32
%5 = arith.divsi %i, %i exact : i32
%6:2 = arith.addui_extended %i, %i : i32, i1
%7:2 = arith.mulsi_extended %i, %i : i32
%8 = arith.mulf %f, %f fastmath<nnan, ninf> : f32
%9 = arith.negf %v fastmath<fast> : vector<4xf32>
%10 = arith.truncf %f downward fastmath<contract> : f32 to f16
%11 = arith.trunci %i overflow<nsw> : i32 to i8
%12 = arith.scaling_truncf %f, %f to_nearest_even : f32, f32 to f4E2M1FN
%13 = arith.cmpi ule, %i, %i : i32
%14 = arith.cmpf true, %v, %v : vector<4xf32>
%15 = arith.select %m, %v, %v : vector<4xi1>, vector<4xf32>
%16 = arith.select %2, %v, %v {tag} : vector<4xf32>
%17 = math.clampf %f to [%f, %f] : f32
%18:2 = math.sincos %f : f32
%19 = math.fpowi %f, %i : f32, i32
%20 = math.isnan %v : vector<4xf32>
%21 = index.constant -3
%22 = index.bool.constant false
%23 = index.cmp sge(%n, %21)
%24 = index.castu %n : index to i8
%25 = index.sizeof
%26 = ub.poison : vector<2xi8>
%27 = ub.poison <#ub.poison> : i8
%28 = complex.constant [1.0 : f32, -2.0 : f32] : complex<f32>
%29 = complex.create %f, %f : complex<f32>
%30 = complex.abs %z fastmath<afn> : complex<f32>
%31 = complex.powi %z, %i : complex<f32>, i32
%32 = complex.neq %z, %z : complex<f32>
%33 = complex.bitcast %z : complex<f32> to i64
"t.attrs"() {a = #complex.number<:f32 1.0, 2.5>, b = #arith.fastmath<none>, c = #index<cmp_predicate ult>} : () -> ()
