// Many switches whose selectors come from one chain of choices, among very many blocks.
// SwiftShader takes minutes to compile it.
// EXCLUDE: swiftshader
#include "../case.h"
#include "repeat.h"

#define STEP(n)                                                                                                        \
  if (in[n % 16] >> n % 29 & 1) state = n % 4, out[n % 15] ^= x;                                                       \
  switch (state) {                                                                                                     \
  case 0: out[0] += x; break;                                                                                          \
  case 1: out[1] ^= n; break;                                                                                          \
  case 2: x += out[x & 7]; break;                                                                                      \
  default: x ^= in[x & 15], unused *= x;                                                                               \
  }

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t x = in[0], state = 0, unused = 1;
  TIMES_32(STEP, 1) TIMES_32(STEP, 2) TIMES_8(STEP, 3)
  out[15] = x;
}
