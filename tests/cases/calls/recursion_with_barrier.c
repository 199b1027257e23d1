// A barrier in a recursive function, after a loop that invocations leave at different times.
#include "../case.h"

WORKGROUP uint32_t cells[64];

static uint32_t exchange(uint32_t value, uint32_t level) {
  if (!level) return value;
  uint32_t me = unpoint_local_id(0);
  for (uint32_t turns = value & 3; turns; turns--) value += exchange(value, 0) >> 3;
  cells[me] = value;
  unpoint_barrier();
  uint32_t other = cells[(me + level) % 64];
  unpoint_barrier();
  return exchange(other, level - 1) * 3 + exchange(value ^ other, level / 2);
}

void k(uint32_t *out, const uint32_t *in) {
  uint32_t levels = 3 + in[0] % 2;
  OWN_WORDS;
  out[0] = exchange(in[0], levels);
}
