// ARGS: opt --affine-simplify-structures --allow-unregistered-dialect --mlir-print-local-scope
// REFERENCE: same
func.func @f(%n: index) {
  affine.for %i = 0 to 9 {
    affine.if affine_set<(d0) : (d0 * 6 - 1 >= 0, 5 - d0 * 6 >= 0)>(%i) {
      "no_integer_point"() : () -> ()
    }
    affine.if affine_set<(d0) : (3 >= 0)>(%i) {
      "always"() : () -> ()
    }
    affine.if affine_set<(d0, d1) : (d0 * 2 - 3 >= 0, 9 - d0 >= 0, 7 - d0 >= 0, d1 * 3 - 6 == 0)>(%i, %n) {
      "tightened"() {map = affine_map<(d0, d1) -> (d0 + d1 - d0, (d0 * 4 + 2) floordiv 8)>} : () -> ()
    }
  }
  return
}
