// ARGS: opt --canonicalize --allow-unregistered-dialect

// Directly in a module, the search for a fill may go round in a circle.
// CHECK: tensor.pad
// CHECK-COUNT-3: tensor.insert_slice
%value, %small, %part = "toy.make"() : () -> (i32, tensor<2xi32>, tensor<4xi32>)
%padded = tensor.pad %small low[1] high[1] {
^bb0(%index: index):
  tensor.yield %value : i32
} : tensor<2xi32> to tensor<4xi32>
%a = tensor.insert_slice %part into %b[4] [4] [1] : tensor<4xi32> into tensor<16xi32>
%b = tensor.insert_slice %part into %a[8] [4] [1] : tensor<4xi32> into tensor<16xi32>
%c = tensor.insert_slice %padded into %a[0] [4] [1] : tensor<4xi32> into tensor<16xi32>
"toy.use"(%c) : (tensor<16xi32>) -> ()
