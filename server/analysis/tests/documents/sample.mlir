// A sample with something of everything that the splitter looks at.
#shift = affine_map<(d0) -> (d0 + 1)>
!buffer = memref<8xf32>
#twice = [#shift,
          #shift]
module @outer attributes {test.note = "{"} {
  memref.global "private" @table : memref<2xi32> = dense<[1, 2]>
  func.func @first(%x: i32) -> i64 {
    %wide = arith.extsi %x : i32 to i64 loc(#here)
    return %wide : i64
  }
  func.func @second(%m: !buffer,
                    %v: f32) {
    affine.for %i = 0 to 7 {
      %next = affine.apply #shift(%i) // }
      affine.store %v, %m[%next] : !buffer
    }
    %t = memref.get_global @table : memref<2xi32>
    return
  }
  module @inner {
    func.func private @first()
    toy.func @third(%y: i32) {
      %z = toy.twist %y : i32
      toy.return
    }
  }
  func.func @third(%y: i32) -> i64 {
    %r = call @first(%y) : (i32) -> i64
    return %r : i64
  }
} loc(#here)
#here = loc("model.py":3:4)

// -----
%one = arith.constant 1 : i32
func.func private @use(i32)
func.call @use(%one) : (i32) -> ()
// -----
"builtin.module"() ({
  "func.func"() <{function_type = () -> (), sym_name = "generic"}> ({
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
{-#
  dialect_resources: { builtin: { blob: "0x0400000001000000" } }
#-}
