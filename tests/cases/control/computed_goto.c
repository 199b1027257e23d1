// A threaded interpreter.
#include "../case.h"

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  static const void *const labels[] = {&&add, &&rotate, &&emit, &&skip};
  const uint32_t *next = in;
  uint32_t total = 1;
#define DISPATCH                                                                                                       \
  if (next >= in + 15) return;                                                                                         \
  goto *labels[*next++ & 3]
  DISPATCH;
add:
  total += next[-1];
  DISPATCH;
rotate:
  total = total << 7 | total >> 25;
  DISPATCH;
emit:
  *out++ = total;
  DISPATCH;
skip:
  next++;
  DISPATCH;
}
