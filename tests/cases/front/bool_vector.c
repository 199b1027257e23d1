// A lane of a vector of booleans is one bit.
#include "../case.h"

typedef _Bool Mask __attribute__((ext_vector_type(8)));

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  union { uint8_t bits; Mask lanes; } mask = {(uint8_t)in[0]};
  mask.lanes[in[1] & 7] = 1;
  out[0] = mask.bits;
}
