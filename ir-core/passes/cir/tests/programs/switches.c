// Fall-through, ranges, a default in the middle, continue through a switch, and Duff's device.
int classify(int x) {
  int r = 0;
  switch (x) {
  case 1:
  case 2:
  case 3: r = r + 1;
  case -4: r = r + 10; break;
  default: r = r + 100;
  case 10 ... 13: r = r + 1000; break;
  case 20 ... 200: return 7;
  }
  return r;
}
int duff(int n) {
  int r = 0;
  switch (n % 3) {
  case 0: do { r = r + 1;
  case 2: r = r + 10;
  case 1: r = r + 100;
      n = n - 3;
    } while (n > 0);
  }
  return r;
}
int run(void) {
  int sum = 0;
  for (int i = -5; i < 210; i++) {
    switch (i & 7) {
    case 7: continue;
    case 6: if (i > 100) break;
    case 5: sum++;
    }
    sum = (sum * 3 + classify(i)) % 100003;
  }
  return sum + duff(7) + duff(8) + duff(9);
}
