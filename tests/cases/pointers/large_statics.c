// Mutable statics too large to initialize in the shader's text. One invocation uses them, since a CPU shares them.
#include "../case.h"

static uint32_t counts[3000] = {[7] = 5, [2999] = 9};
static float cleared[700];

void k(uint32_t *out, const uint32_t *in) {
  if (unpoint_global_id(0) != 70) return;
  counts[in[0] % 3000] += 3;
  cleared[in[1] % 700] = 2;
  for (int i = 0; i < 3000; i++) out[0] += counts[i] * i + (uint32_t)cleared[i % 700];
}
