// Bit fields, bit ops, vectors, complex numbers, and globals that point at each other.
typedef int Four __attribute__((vector_size(16)));
struct Flags { unsigned low : 2; int mid : 5; } flags = {3, 0};
struct Entry { _Bool is_set; const char *text; };
const char word[6] = "abc";
struct Entry entry = {1, &word[2]};
int snprintf(char *, unsigned long, const char *, ...);
int run(void) {
  int x = 29;
  int field = (flags.mid = x) + flags.low;
  int bits = __builtin_clrsb(field - 9) + __builtin_ffs(x - 1) + __builtin_clz(x)
      + __builtin_parity(x - 1) + __builtin_bswap32(x) + __builtin_rotateright32(x, 3);
  Four v = {x, 2, field, 4};
  Four chosen = __builtin_shufflevector(v, (v > 2) + v, 4, 1, 6, 7);
  _Complex double z = x;
  z = z - __builtin_complex(1.0, 2.5);
  int lanes = chosen[0] + (int)(__real__ z * __imag__ z);
  return bits + lanes + *entry.text + entry.is_set + snprintf(0, 0, word, x);
}
