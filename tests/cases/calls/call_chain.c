// A long chain of functions that are each called once, which pass on the addresses of their locals. It is also a cycle.
#include "../case.h"

static uint32_t top(uint32_t *out, uint32_t x, int depth);

static uint32_t f0(uint32_t *out, uint32_t *above, int depth) { return depth ? top(out, *above, depth - 1) : *above; }

#define LINK(name, next, n)                                                                                            \
  static uint32_t name(uint32_t *out, uint32_t *above, int depth) {                                                    \
    uint32_t own = *above * 3 + n;                                                                                     \
    if (own % 61 == 0) return own;                                                                                     \
    *above ^= out[n]++;                                                                                                \
    const uint32_t below = next(out, &own, depth);                                                                     \
    return below + own;                                                                                                \
  }
LINK(f1, f0, 1)
LINK(f2, f1, 2)
LINK(f3, f2, 3)
LINK(f4, f3, 4)
LINK(f5, f4, 5)
LINK(f6, f5, 6)
LINK(f7, f6, 7)
LINK(f8, f7, 8)
LINK(f9, f8, 9)
LINK(f10, f9, 10)
LINK(f11, f10, 11)
LINK(f12, f11, 12)
LINK(f13, f12, 13)
LINK(f14, f13, 14)

static uint32_t top(uint32_t *out, uint32_t x, int depth) { return f14(out, &x, depth); }

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  out[15] = top(out, in[0], in[1] & 1);
}
