// for, while and do, with break and continue at several depths.
int run(void) {
  int sum = 0;
  for (int i = 0; i < 20; i++) {
    if (i % 3 == 1) continue;
    if (i > 14) break;
    int j = i;
    while (j > 0) {
      j = j - 2;
      if (j == 5) break;
      if (j & 2) continue;
      sum = sum + j * i;
    }
    do {
      j++;
      if (j == 2) continue;
      sum = sum ^ j;
    } while (j < 4 && sum != 7);
  }
  return sum > 100 ? sum : -1;
}
