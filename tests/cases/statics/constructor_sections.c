// Functions in the sections that a loader runs, in its order.
#include "../case.h"

static uint32_t order;

#define STEP(digit, where)                                                                                             \
  static void step##digit(void) { order = order * 10 + digit; }                                                        \
  __attribute__((section(where), used)) static void (*entry##digit)(void) = step##digit;

STEP(5, ".init_array")
STEP(4, ".init_array.00300")
STEP(2, ".init_array.00101")
STEP(1, ".preinit_array")
__attribute__((constructor(200))) static void third(void) { order = order * 10 + 3; }
__attribute__((constructor)) static void last(void) { order = order * 10 + 6; }

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  unpoint_barrier();
  out[0] = order;
}
