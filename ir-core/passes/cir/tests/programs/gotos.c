// Jumps out of loops, backwards, into a block, and through the address of a label.
int run(void) {
  int n = 0;
  int rounds = 0;
again:
  for (int i = 0; i < 10; i++) {
    for (int j = 0; j < 10; j++) {
      n = n + j;
      if (i * j > 20 + rounds) goto out;
    }
  }
out:
  rounds++;
  if (rounds < 4) goto again;
  goto inside;
  while (n < 900) {
    n = n * 2;
  inside:
    n = n + 3;
  }
  void *next = n & 1 ? &&odd : &&even;
  goto *next;
odd:
  n = n + 10000;
even:
  return n;
}
