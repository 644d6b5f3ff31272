// ARGS: opt --reconcile-unrealized-casts --allow-unregistered-dialect
// REFERENCE: same
func.func @chains(%a: i64, %b: i1) -> (i64, i32, i64) {
  %0 = builtin.unrealized_conversion_cast %a : i64 to index
  %1 = builtin.unrealized_conversion_cast %0 : index to i32
  %2 = builtin.unrealized_conversion_cast %1 : i32 to i64
  %unused = builtin.unrealized_conversion_cast %1 : i32 to i8
  %3 = builtin.unrealized_conversion_cast %a, %b : i64, i1 to i8
  %4:2 = builtin.unrealized_conversion_cast %3 : i8 to i64, i1
  return %2, %1, %4#0 : i64, i32, i64
}
%x = builtin.unrealized_conversion_cast %y : i8 to i16
%y = builtin.unrealized_conversion_cast %x : i16 to i8
