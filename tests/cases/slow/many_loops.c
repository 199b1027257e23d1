// A run of loops and early exits, then a block long enough to be cut.
#include "../case.h"
#include "repeat.h"

#define LOOP(n)                                                                                                        \
  for (size_t i = 0; i < (in[n % 16] & 3); i++) out[i] += x = x * 5 + in[i];                                           \
  if (x % 256 == n) return;
#define MIX(n) x = (x ^ x >> (n % 13 + 1)) * n + in[x & 15], out[x >> 28] ^= x;

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t x = in[0];
  TIMES_8(LOOP, 1) TIMES_8(LOOP, 2) TIMES_8(LOOP, 3)
  TIMES_32(MIX, 1)
}
