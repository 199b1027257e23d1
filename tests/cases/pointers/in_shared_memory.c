// Pointers passed between invocations in workgroup memory, and kept in a buffer.
#include "../case.h"

WORKGROUP const uint32_t *passed[64];
WORKGROUP uint32_t own[64];
TABLE uint32_t fixed[4] = {11, 22, 33, 44};

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t me = unpoint_local_id(0);
  own[me] = ~in[0];
  passed[me] = in[1] % 3 == 0 ? in + 2 : in[1] % 3 == 1 ? own + me : fixed + (in[2] & 3);
  unpoint_barrier();
  const uint32_t *volatile *slot = (const uint32_t *volatile *)(out + 2);
  *slot = passed[(me + in[3]) % 64];
  out[0] = **slot;
  *slot = 0;
}
