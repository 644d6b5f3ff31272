// ARGS: opt --canonicalize
func.func private @step(tensor<?xf32>) -> tensor<?xf32>
// CHECK: iter_args(%{{.*}} = %arg0) -> (tensor<8xf32>)
func.func @carried_cast(%t: tensor<8xf32>, %low: index, %n: index) -> tensor<8xf32> {
  %vague = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %r = scf.for %i = %low to %n step %n iter_args(%s = %vague) -> tensor<?xf32> {
    %next = func.call @step(%s) : (tensor<?xf32>) -> tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  %exact = tensor.cast %r : tensor<?xf32> to tensor<8xf32>
  return %exact : tensor<8xf32>
}
// CHECK: shared_outs(%[[OUT:.*]] = %arg0) -> (tensor<8xf32>)
// CHECK: into %[[OUT]]
// CHECK: return %{{.*}}, %arg1
func.func @shared_outputs(%t: tensor<8xf32>, %u: tensor<?xf32>, %tile: tensor<1xf32>, %n: index)
    -> (tensor<?xf32>, tensor<?xf32>) {
  %vague = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %r:2 = scf.forall (%i) in (%n) shared_outs(%a = %vague, %never_written = %u) -> (tensor<?xf32>, tensor<?xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %a[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  return %r#0, %r#1 : tensor<?xf32>, tensor<?xf32>
}
// CHECK-NOT: scf.forall
// CHECK: tensor.insert_slice %arg1 into %arg0[{{.*3}}]
// CHECK: tensor.dim %arg0
func.func @one_iteration(%u: tensor<?xf32>, %tile: tensor<1xf32>) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %r = scf.forall (%i) = (3) to (4) step (1) shared_outs(%a = %u) -> tensor<?xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %a[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  %size = tensor.dim %r, %c0 : tensor<?xf32>
  return %r, %size : tensor<?xf32>, index
}
