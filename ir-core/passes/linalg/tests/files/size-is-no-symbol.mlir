// ARGS: opt --convert-linalg-to-affine-loops

func.func private @next() -> memref<?xf32>

// No affine loop can end at the size of a buffer that is made inside another loop.
func.func @f(%n: index, %x: f32) {
  scf.for %i = %n to %n step %n {
    %m = func.call @next() : () -> memref<?xf32>
    linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)
  }
  return
}
