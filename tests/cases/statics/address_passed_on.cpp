// One invocation passes the guard of a function's static, and the others get its address.
#include "../case.h"

static uint32_t square(uint32_t n) { return n * n; }

static const uint32_t *table() {
  static const uint32_t squares[2] = {square(4), square(5)};
  return squares;
}

WORKGROUP const uint32_t *chosen;

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  if (unpoint_local_id(0) == 0) chosen = table();
  unpoint_barrier();
  out[0] = chosen[in[0] % 2];
}
