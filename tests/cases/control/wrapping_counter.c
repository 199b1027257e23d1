// A loop with constant bounds that ends only because its counter wraps round.
#include "../case.h"

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t i;
  for (i = -26; i >= 39; i += 2) out[1] = out[1] * 3 + in[i & 15];
  out[0] = i;
}
