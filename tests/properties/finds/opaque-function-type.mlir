// ARGS: opt --allow-unregistered-dialect
!int = !clift.primitive<signed 4>
clift.func @f<!my.type>(%x : !int) {
  clift.expr {
    clift.yield %x : !int
  }
}
