// A pointer that is rounded to an alignment reads what was stored there, and not at the place that it was rounded from.
#include "../case.h"

static uint32_t fifth(const char *at) {
  for (int step = 0; step < 4; step++) at = __builtin_align_up(at, 4) + 4;
  return *(const uint32_t *)__builtin_align_up(at, 4);
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  const uint32_t five[] = {in[0], in[1], in[2], in[3], in[4]};
  out[0] = fifth((const char *)five);
  _Alignas(16) const uint32_t eight[] = {in[0], in[1], in[2], in[3], in[4], in[5], in[6], in[7]};
  out[1] = *__builtin_align_down(eight + in[8] % 8, 16);
}
