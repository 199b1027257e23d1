// Invocations make different numbers of recursive calls between one barrier and the next.
#include "../case.h"

WORKGROUP uint32_t cells[64];

__attribute__((noinline)) static uint32_t walk(uint32_t value, uint32_t detours, uint32_t level) {
  if (detours) return walk(value * 3 + 1, detours - 1, level) ^ detours;
  if (!level) return value;
  cells[unpoint_local_id(0)] = value;
  unpoint_barrier();
  uint32_t other = cells[63 - unpoint_local_id(0)];
  unpoint_barrier();
  return walk(other, value & 3, level - 1) * 7 - value;
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  out[0] = walk(in[0], in[1] & 7, 3);
}
