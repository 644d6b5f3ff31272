// ARGS: opt --allow-unregistered-dialect
// Custom syntax leaves out these results' types, which do not follow from the others.
!int = !clift.primitive<signed 4>
%number = clift.undef : !int
%0 = "clift.call"(%number) : (!int) -> !other.type
%1 = "clift.ptr_add"(%number, %number) : (!int, !int) -> !other.type
