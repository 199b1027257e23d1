// What an invocation does after its last barrier comes before the next barrier of the others.
#include "../case.h"

WORKGROUP uint32_t cells[64];

void k(uint32_t *out, const uint32_t *in) {
  uint32_t me = unpoint_local_id(0), *neighbour = out + 16 * (unpoint_global_id(0) ^ 1);
  OWN_WORDS;
  cells[me] = 1;
  unpoint_barrier();
  if (me & 1) {
    unpoint_barrier();
    out[0] = cells[me ^ 1];
    uint32_t turns = 1 + me / 2 % 4, sum = 0;
    for (uint32_t turn = 0; turn < turns; turn++) {
      unpoint_barrier();
      // That one has left a turn ago.
      if (turn + 1 == turns && turn) sum += cells[me - 2];
    }
    cells[me] = sum + in[1];
    out[1] = sum + neighbour[2];
  } else {
    for (uint32_t word = 0; word < in[2] % 5; word++) out[2] += in[word];
    cells[me] = 2 + in[0];
  }
}
