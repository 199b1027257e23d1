// The reciprocal of a divisor above 2^126 is subnormal.
#include "../case.h"

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  const float unit = in[0] & 1 ? 0x1p125f : -0x1p125f;
  out[0] = (int32_t)((in[1] % 8 * unit) / ((in[2] % 7 + 1) * unit) * 420 + 0.25f);
  out[1] = (int32_t)((in[3] % 8 * 0x1p125f) / 0x1.8p127f * 6 + 0.25f);
}
