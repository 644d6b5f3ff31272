// ARGS: opt --convert-to-llvm --split-input-file --allow-unregistered-dialect
// An op in a graph region that folds to its own result.
%one = arith.constant 1 : i16
%self = arith.muli %self, %one : i16
// -----
%one = arith.constant 1 : index
%a = arith.muli %b, %one : index
%b = arith.muli %a, %one : index
%c = arith.index_cast %d : index to i64
%d = arith.index_cast %c : i64 to index
%e = memref.cast %e : memref<2xf32> to memref<2xf32>
%f = memref.assume_alignment %g, 8 : memref<2xf32>
%g = memref.assume_alignment %f, 4 : memref<2xf32>
"my.use"(%a, %b, %c, %d, %e, %f) : (index, index, i64, index, memref<2xf32>, memref<2xf32>) -> ()
