// ARGS: opt --allow-unregistered-dialect --convert-to-llvm
// No cast can follow a terminator, so each user of its results gets one.
func.func @invoke(%flag: i1) -> index {
  %size, %bits = "my.invoke"()[^chosen] : () -> (index, i8)
^chosen:
  %float = arith.bitcast %bits : i8 to f8E5M2
  "my.use"(%float) : (f8E5M2) -> ()
  cf.cond_br %flag, ^same, ^twice
^same:
  return %size : index
^twice:
  %sum = arith.addi %size, %size : index
  return %sum : index
}
