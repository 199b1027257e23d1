// Each function calls the next twice with its pointers swapped. Inlining it all would double the code at each step.
#include "../case.h"

#define STEP(name, next)                                                                                               \
  static void name(uint32_t *a, uint32_t *b) {                                                                         \
    next(a, b);                                                                                                        \
    *a += *b >> 1;                                                                                                     \
    next(b, a);                                                                                                        \
  }

__attribute__((noinline)) static void f0(uint32_t *a, uint32_t *b) { *a = *a * 3 + *b; }
STEP(f1, f0)
STEP(f2, f1)
__attribute__((noinline)) STEP(f3, f2)
STEP(f4, f3)
STEP(f5, f4)

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t local = in[0];
  f5(out, &local);
  out[1] = local;
}
