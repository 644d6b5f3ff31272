// ARGS: opt --canonicalize
// REFERENCE: same

func.func @both_widths() -> (index, index, index, i1, i64) {
  %big = index.constant 4294967296
  %two = index.constant 2
  %0 = index.add %big, %two
  %1 = index.divu %big, %two
  %2 = index.shl %two, %two
  %3 = index.cmp ult(%two, %big)
  %4 = index.casts %big : index to i64
  return %0, %1, %2, %3, %4 : index, index, index, i1, i64
}

func.func @partly_constant(%a: index, %b: index) -> (index, i1, i1) {
  %zero = index.constant 0
  %two = index.constant 2
  %s = index.mul %two, %a
  %0 = index.mul %s, %two
  %m = index.maxs %a, %two
  %1 = index.cmp sgt(%m, %zero)
  %d = index.sub %a, %b
  %2 = index.cmp eq(%d, %zero)
  return %0, %1, %2 : index, i1, i1
}
