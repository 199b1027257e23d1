// Each invocation reaches its n-th barrier in another turn of the loops than its neighbours do.
#include "../case.h"

WORKGROUP uint32_t cells[2][64];

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t me = unpoint_local_id(0), x = in[0], passed = 0;
  for (uint32_t outer = 0; passed < 6; outer++) {
    for (uint32_t inner = 0; inner < (in[1] + outer) % 4 && passed < 6; inner++) {
      x = x * 5 + 1;
      if (x & 0x300) continue;
      cells[passed & 1][me] = x;
      unpoint_barrier();
      out[passed] = cells[passed & 1][(me + 9) % 64];
      passed++;
    }
  }
}
