// Steps of an address that each fit 32 bits and together do not, then comparisons and differences.
#include "../case.h"

__attribute__((noinline)) static const char *step(const char *pointer, int32_t bytes) {
  return (const char *)((uintptr_t)pointer + bytes);
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  const char *const base = (const char *)in, *far = base, *round = base;
  const uint32_t count = in[0] & 7;
  for (uint32_t i = 0; i < count; i++) {
    far = step(far, in[i + 1]);
    round = (const char *)((uintptr_t)round + (1 << 30));
  }
  *(any64 *)out = (uintptr_t)far - (uintptr_t)base;
  out[2] = ((intptr_t)far > (intptr_t)base) + 2 * (round == base) + 4 * (round > base);
  for (uint32_t i = 0; i < count; i++) far = step(far, -in[i + 1]);
  out[3] = *(const uint32_t *)far;
}
