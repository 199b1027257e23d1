// Variable-length arrays in a loop and in recursion, and alloca.
#include "../case.h"

static uint32_t nest(const uint32_t *in, uint32_t count) {
  uint16_t halves[count + 1];
  for (uint32_t i = 0; i <= count; i++) halves[i] = (uint16_t)(in[i] >> count);
  uint32_t inner = count ? nest(in + 1, count - 1) : 0;
  return inner * 5 + halves[inner % (count + 1)];
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint8_t *kept = __builtin_alloca(1 + in[0] % 9);
  kept[in[0] % 9] = (uint8_t)in[1];
  for (int round = 0; round < 200; round++) {
    uint32_t count = 1 + in[round & 15] % 15, words[count];
    for (uint32_t i = 0; i < count; i++) words[i] = in[i] + round;
    out[0] += words[in[2] % count];
  }
  out[1] = nest(in, in[3] % 8);
  out[2] = kept[in[0] % 9];
}
