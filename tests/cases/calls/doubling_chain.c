// Inlined, as a driver would, this has thousands of calls. Only a few of them run.
#include "../case.h"

#define STEP(name, next)                                                                                               \
  __attribute__((noinline)) static uint32_t name(uint32_t *a, uint32_t path) {                                         \
    uint32_t sum = path & 1 ? next(a, path >> 1) : *a;                                                                 \
    for (uint32_t turns = !(path & 1) + (path % 29 == 0); turns; turns--) sum ^= next(a, path * 5 >> 2);               \
    return sum;                                                                                                        \
  }
#define FOUR(a, b, c, d, next) STEP(a, next) STEP(b, a) STEP(c, b) STEP(d, c)

static uint32_t f0(uint32_t *a, uint32_t path) { return *a = *a * 3 + path; }
FOUR(f1, f2, f3, f4, f0)
FOUR(f5, f6, f7, f8, f4)
FOUR(f9, f10, f11, f12, f8)

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  out[1] = f12(out, in[1]);
}
