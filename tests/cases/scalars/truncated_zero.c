// A small negative number that goes through an integer comes back as +0. Only SPIR-V can insist on that.
// EXCLUDE: wgsl glsl hlsl
#include "../case.h"

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  float whole = (float)(int32_t)((float)(in[0] & 15) * -0.125f);
  __builtin_memcpy(out, &whole, 4);
}
