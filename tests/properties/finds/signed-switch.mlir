// ARGS: opt --convert-to-llvm
func.func @pick(%flag: ui8) {
  cf.switch %flag : ui8, [
    default: ^done,
    3: ^done,
    200: ^done
  ]
^done:
  return
}
