// A table of one word decides whether a group reaches its barriers. WGSL must still see that they are uniform.
// FLAGS: -O0
#include "../case.h"

WORKGROUP uint32_t cells[64];
TABLE uint8_t inverse[4] = {3, 2, 1, 0};

void k(uint32_t *out, const uint32_t *in) {
  if (inverse[in[unpoint_group_id(0)] % 4] == 2) return;
  OWN_WORDS;
  cells[unpoint_local_id(0)] = in[0];
  unpoint_barrier();
  out[0] = cells[63 - unpoint_local_id(0)];
  unpoint_barrier();
}
