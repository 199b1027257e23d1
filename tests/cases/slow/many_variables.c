// Enough blocks for locals to be promoted by their live ranges: before, inside and across a loop.
// SwiftShader takes minutes to compile it.
// EXCLUDE: swiftshader
#include "../case.h"
#include "repeat.h"

#define STEP(n)                                                                                                        \
  {                                                                                                                    \
    uint32_t sometimes, kept = x;                                                                                      \
    const int taken = in[n % 16] >> n % 7 & 1;                                                                         \
    if (taken) sometimes = out[n % 15] += x, kept ^= n;                                                                \
    if (taken && x & 2) sometimes += kept, carried += sometimes;                                                       \
    x = x * 3 + kept;                                                                                                  \
  }
#define DECLARE(n) uint32_t early##n = n;
#define COUNT(n)                                                                                                       \
  uint32_t counts##n[2] = {n, 1};                                                                                      \
  if (x & 16) counts##n[x & 1] += out[n % 15]++, early##n += x;                                                        \
  x += counts##n[x >> 1 & 1] + early##n;

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t x = in[0], carried = 5;
  TIMES_8(DECLARE, 3)
  TIMES_8(DECLARE, 4) TIMES_32(STEP, 1) for (uint32_t round = 0; round < 2 + (in[1] & 1); round++){
      TIMES_32(STEP, 2) TIMES_8(COUNT, 3)} TIMES_8(COUNT, 4) out[15] = x + carried;
}
