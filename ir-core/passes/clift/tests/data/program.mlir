!int = !clift.int<signed 4>
!plain = !clift.func<"/type-definition/1-CABIFunctionDefinition" : !clift.void()>
!node = !clift.struct<"/type-definition/3-StructDefinition" : size(24) {
  "/struct-field/3-StructDefinition/0" as "stale" : offset(0) !clift.ptr<8 to !clift.struct<"/type-definition/3-StructDefinition">>,
  "" : offset(16) !int comment "stale"
}>
!state = !clift.enum<"/type-definition/4-EnumDefinition" : !int {"" : 0, "" : 5}>
!visit = !clift.func<"/type-definition/2-CABIFunctionDefinition" : !clift.void(!clift.ptr<8 to !node>, !int)>
!blob = !clift.struct<"/opaque-type/1" : size(12) {}>
module attributes {clift.module} {
  clift.global @g : !blob attributes {handle = "/segment/0x8000:Generic64-16"}
  clift.func @a<!plain>() attributes {handle = "/function/0x1000:Code_x86_64"} {
    // This comment stays.
    %first = clift.local : !int
    %end = clift.make_label {handle = "/goto-label/0x1000:Code_x86_64/0"}
    clift.expr {
      %0 = clift.use @b : !visit
      %1 = clift.use @b : !visit
      %2 = "clift.use"() <{symbol_name = @b}> : () -> !visit
      %3 = clift.use @a : !plain
      %4 = clift.use @g : !blob
      clift.yield %4 : !blob
    }
    %second = clift.local : !int attributes {clift.comment = "stale", handle = "/local-variable/0x1000:Code_x86_64/1"}
    %third = "clift.local"() ({}) : () -> !int
    clift.expr {
      clift.yield %second : !int loc("/instruction/0x1000:Code_x86_64/0x1000:Code_x86_64/0x1004:Code_x86_64")
    }
    clift.expr {
      clift.yield %second : !int loc("/instruction/0x1000:Code_x86_64/0x1000:Code_x86_64/0x1008:Code_x86_64")
    } loc("statement")
    clift.goto %end loc("/instruction/0x1000:Code_x86_64/0x1000:Code_x86_64/0x1010:Code_x86_64")
    clift.assign_label %end loc("/instruction/0x1000:Code_x86_64/0x1000:Code_x86_64/0x1010:Code_x86_64")
  }
  clift.func @b<!visit>(%p : !clift.ptr<8 to !node>, %n : !int {clift.name = "stale"}) attributes {handle = "/function/0x2000:Code_x86_64"} {
    %mode = clift.local : !state
    clift.expr {
      %0 = clift.use @c : !plain
      %1 = clift.use @a : !plain
      clift.yield %n : !int
    }
  }
  clift.func @c<!plain>() attributes {handle = "/function/0x3000:Code_x86_64"}
  clift.func @d<!plain>() attributes {handle = "/dynamic-function/puts"}
  clift.func @e<!plain>() attributes {handle = "/helper-function/llvm.trap"}
}
