// ARGS: opt --split-input-file --verify-roundtrip
// The older spelling. `!tree` is reached only by its handle, and must still be printed.
!i = !clift.primitive<signed 4>
!edge = !clift.struct<"edge" as "edge" : size(16) {
  "edge/0" as "to" : offset(0) !clift.ptr<8 to !clift.struct<"tree">>,
  "edge/8" as "weight" : offset(8) !clift.primitive<float 8>
}>
!tree = !clift.struct<"tree" : size(32) {"" : offset(0) !clift.array<2 x !edge>}>
!mode = !clift.enum<"mode" as "mode2" : !i {"" as "on" : 1, "" as "unset" : -1}>
module attributes {clift.module} {
  clift.global @edge : !edge
  clift.global @mode : !clift.const<!mode>
  clift.global @outside : !clift.const<!clift.array<2 x !i>>
  clift.global @inside : !clift.array<2 x !clift.const<!i>>
  clift.global @nothing : !clift.ptr<4 to !clift.primitive<void 0>>
}

// -----
// The newer spelling.
!byte = !clift.int<generic 1>
!blob = !clift.struct<"/opaque-type/3" : opaque size(3) {"" : offset(0) !byte comment "first"} [] comment "a \"blob\"">
!either = !clift.union<"either" : {"" as "a" : !blob, "" as "b" : !clift.float<4>}>
!name = !clift.typedef<"name" as "name_t" : !either comment "named">
!f = !clift.func<"f" : !clift.void(!name) [#clift.c_attribute<"_ABI" : "/macro/_ABI" [#clift.identifier<"AAPCS">]>]>
module attributes {clift.module} {
  clift.func @f<!f>(!name {clift.name = "value"})
}

// -----
// The two spellings name one type, and so do the two places for `const` on an array.
%old = clift.undef : !clift.primitive<unsigned 2>
%negated = clift.neg %old : !clift.int<unsigned 2>
%array = clift.undef : !clift.const<!clift.array<2 x !clift.int<unsigned 2>>>
%both = clift.comma %array, %old : !clift.array<2 x !clift.const<!clift.int<unsigned 2>>>, !clift.int<unsigned 2>
