// A recursive record, a union, arrays, globals, and pointers to data and to a function.
struct Node { char tag; long weight; struct Node *next; };
union Word { unsigned char bytes[8]; unsigned whole; };
int primes[4] = {2, 3, 5, 7};
int calls = 40;
int twice(int x) { calls++; return x * 2; }
int run(void) {
  struct Node nodes[4];
  for (int i = 0; i < 4; i++) {
    nodes[i].tag = 126 + i;
    nodes[i].weight = primes[i];
    nodes[i].next = i < 3 ? nodes + i + 1 : (struct Node *)0;
  }
  struct Node first;
  first = nodes[0];
  int (*f)(int) = twice;
  long sum = 0;
  for (struct Node *p = &first; p; p = p->next) sum = sum * 5 + f(p->weight) - p->tag;
  union Word word;
  word.whole = 4000000000u;
  _Bool high = word.bytes[3] > 200;
  double half = sum / 2.0;
  return (int)-half + (nodes + 3 - nodes[0].next) + high + (word.whole >> 28) + calls;
}
