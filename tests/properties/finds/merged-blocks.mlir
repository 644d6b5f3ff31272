// ARGS: opt --canonicalize=region-simplify=aggressive
// Blocks are merged only if each branch to them can pass the values in which they differ.
func.func @buffers(%flag: i1, %a: memref<4xi8>, %b: memref<4xi8>) -> memref<4xi8> {
  llvm.cond_br %flag, ^first, ^second
^first:
  return %a : memref<4xi8>
^second:
  return %b : memref<4xi8>
}

func.func @numbers(%flag: i1, %a: i8, %b: i8) -> i8 {
  llvm.cond_br %flag, ^first, ^second
^first:
  return %a : i8
^second:
  return %b : i8
}
