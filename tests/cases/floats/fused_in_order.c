// Leave to fuse is no leave to reorder. Every product here is exact, so fusing changes nothing.
#include "../case.h"

#pragma STDC FP_CONTRACT ON

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  const float turns = in[0] % 128, angle = turns * 1.5703125f + (in[1] % 64) * 0x1p-12f;
  const float reduced = angle - turns * 1.5703125f - turns * 0x1.fb4p-12f - turns * 0x1.44p-24f;
  const float rounded = (in[2] % 1000) * 0.125f + 12582912.0f - 12582912.0f;
  __builtin_memcpy(out, (float[]){reduced, rounded}, 2 * sizeof(float));
}
