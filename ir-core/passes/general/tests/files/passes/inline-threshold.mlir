// ARGS: opt --inline="inlining-threshold=100 default-pipeline= max-iterations=1"
// REFERENCE: same

// @large is too large until @small has made its caller grow.
// CHECK-LABEL: func.func @caller
// CHECK-NEXT: call @large
// CHECK-NOT: call
func.func @caller(%x: i8) -> i8 {
  %a = call @large(%x) : (i8) -> i8
  %b = call @small(%a) : (i8) -> i8
  %c = call @large(%b) : (i8) -> i8
  return %c : i8
}

func.func private @small(%x: i8) -> i8 {
  %a = arith.addi %x, %x : i8
  %b = arith.addi %a, %x : i8
  return %b : i8
}

func.func private @large(%x: i8) -> i8 {
  %a = arith.muli %x, %x : i8
  %b = arith.muli %a, %x : i8
  %c = arith.muli %b, %x : i8
  %d = arith.muli %c, %x : i8
  return %d : i8
}
