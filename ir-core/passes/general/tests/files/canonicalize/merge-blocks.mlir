// ARGS: opt --canonicalize=region-simplify=aggressive
// REFERENCE: same
func.func private @use(i32)
func.func @alike(%c: i1, %x: i32, %y: i32) {
  cf.cond_br %c, ^a, ^b
^a:
  call @use(%x) : (i32) -> ()
  return
^b:
  call @use(%y) : (i32) -> ()
  return
}
