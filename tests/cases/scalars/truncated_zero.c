// A small negative number that goes through an integer comes back as +0.
#include "../case.h"

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  const float whole[] = {(float)(int32_t)((float)(in[0] & 15) * -0.125f),
                         (float)(uint32_t)((float)(in[1] & 15) * 0.25f - 0.75f)};
  __builtin_memcpy(out, whole, sizeof whole);
}
