// The loop's own exit is uniform, but would not come for billions of turns in a group that skips the loop.
#include "../case.h"

WORKGROUP uint32_t ring[64], enabled;

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t me = unpoint_local_id(0), x = in[0], turns = unpoint_group_id(0) % 2 * 5;
  if (me == 0) enabled = turns != 0;
  unpoint_barrier();
  if (enabled) {
    uint32_t turn = 0;
    do {
      ring[me] = x;
      unpoint_barrier();
      x += ring[(me + turn) % 64];
      unpoint_barrier();
    } while (++turn != turns);
  }
  out[0] = x;
}
