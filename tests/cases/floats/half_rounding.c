// Halves round to even, overflow and have subnormal numbers, whether or not the device has the type.
#include "../case.h"

static uint32_t bits(_Float16 number) {
  uint16_t word;
  __builtin_memcpy(&word, &number, sizeof word);
  return word;
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  const _Float16 large = 65500.0f + in[0] % 32, near_one = 1 + in[1] % 64 * 0x1p-13f, tiny = in[2] % 100 * 1e-6f;
  out[0] = bits(large) | bits(near_one) << 16;
  out[1] = bits(tiny) | bits(tiny * near_one) << 16;
}
