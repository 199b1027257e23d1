// Words of 2^31 and more round once on the way to a float.
#include "../case.h"

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  for (int i = 0; i < 16; i++) {
    float converted = (float)(i & 1 ? in[i] : (in[i] & ~0xFFu) | 0x7Fu | (in[0] & 0x80000000u));
    __builtin_memcpy(out + i, &converted, 4);
  }
}
