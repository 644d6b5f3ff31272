// Variable arguments, and filling and copying memory.
long difference(int unused, ...) {
  __builtin_va_list list, copy;
  __builtin_va_start(list, unused);
  long first = __builtin_va_arg(list, long);
  __builtin_va_copy(copy, list);
  long second = __builtin_va_arg(copy, long);
  __builtin_va_end(copy);
  __builtin_va_end(list);
  return __builtin_expect(first - second, first);
}
int run(void) {
  long a = 0, b = 1;
  __builtin_memset(&a, 3, 2);
  __builtin_memcpy(&b, &a, 1);
  return difference(3, a, b);
}
