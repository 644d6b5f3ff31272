!audio = !toy.signal<44100, f32>

func.func @soften(%voice: !audio, %drums: !audio, %cutoff: f32) -> !audio {
  %soft = toy.filter low %drums at %cutoff order 2 : !audio, f32
  %song = toy.mix %voice, %soft : !audio
  return %song : !audio
}

func.func @mistakes(%voice: !audio, %cutoff: i32, %edge: f32) {
  %a = toy.filter high %voice at %cutoff order 2 : !audio, i32
  %b = toy.filter high %voice at %edge order 0 : !audio, f32
  %c = toy.mixx %a, %b : !audio
  return
}
