// A small integer that is kept in a float is a subnormal number, which must survive all that only handles its bits.
#include "../case.h"

static uint32_t bits(float number) {
  uint32_t word;
  __builtin_memcpy(&word, &number, sizeof word);
  return word;
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  WORKGROUP float nodes[64];
  const uint32_t index = in[0] % 9 | (in[1] & 0x80000000);
  __builtin_memcpy(&nodes[unpoint_local_id(0)], &index, sizeof index);
  unpoint_barrier();
  const float node = nodes[unpoint_local_id(0) ^ 1];
  out[0] = bits(node) & 0x7fffffff;
  out[1] = bits(node) ^ 0x80000000;
  out[2] = bits(node) | 0x80000000;
  out[3] = (bits(node) & 0x7fffffff) == 0;
  out[4] = node > 1;
  out[5] = bits(in[2] & 1 ? -node : __builtin_fabsf(node));
}
