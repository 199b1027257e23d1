// Barriers in a loop with two entries, with stretches between them that take each invocation a different time.
#include "../case.h"

WORKGROUP uint32_t cells[64];

void k(uint32_t *out, const uint32_t *in) {
  uint32_t rounds = 2 + in[0] % 3, me = unpoint_local_id(0);
  int startsLate = in[1] & 1;
  OWN_WORDS;
  uint32_t x = in[0];
  cells[me] = x;
  if (startsLate) goto read;
write:
  x = x * 5 + 1;
  if (x & 6) goto write;
  cells[me] = x;
read:
  unpoint_barrier();
  x += cells[63 - me];
  unpoint_barrier();
  if (rounds--) goto write;
  out[0] = x;
}
