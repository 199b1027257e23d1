// The loop is uniform in fact, but its exits are read from workgroup memory, in a callee and in a switch.
#include "../case.h"

WORKGROUP uint32_t ring[64], command;

__attribute__((noinline)) static uint32_t rotate(uint32_t value, uint32_t me) {
  if (command == 5) return value + 1;
  ring[me] = value;
  unpoint_barrier();
  for (uint32_t step = 1; step < 9; step++)
    if (ring[(me + step) % 64] % 3 == 0) return value + step;
  return ring[(me + 1) % 64];
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t me = unpoint_local_id(0), x = in[0];
  for (uint32_t turn = 0;; turn++) {
    unpoint_barrier();
    if (me == turn % 64) command = turn > 20 ? 7 : in[1] % 7;
    unpoint_barrier();
    switch (command) {
    case 0: x += turn; continue;
    case 1: unpoint_barrier(); x ^= me; break;
    case 7: out[0] = x; return;
    default: x = x * 3 + rotate(x, me);
    }
    out[1 + turn % 15] = x;
  }
}
