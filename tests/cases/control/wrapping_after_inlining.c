// Counters that end their loops by wrapping round, with bounds that only the driver sees to be constants.
#include "../case.h"

__attribute__((noinline)) static uint32_t upwards(const uint32_t *in, uint32_t from) {
  uint32_t hash = 1;
  for (uint32_t i = from; i >= 39; i += 2) hash = hash * 3 + in[i & 15];
  return hash;
}

__attribute__((noinline)) static uint32_t by_steps(const uint32_t *in, uint32_t from, uint32_t step, uint32_t bound) {
  uint32_t hash = 1, i = from;
  do hash = hash * 5 + in[i & 15];
  while ((i += step) > bound);
  return hash;
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  out[0] = upwards(in, -26);
  out[1] = upwards(in, -10);
  out[2] = by_steps(in, -9, 3, 20);
  out[3] = by_steps(in, -8, 1, 12);
}
