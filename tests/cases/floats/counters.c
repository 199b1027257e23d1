// A float counter is rounded at each step, so a loop's length is not its range divided by its step.
#include "../case.h"

#define COUNT(slot, type, start, test, step)                                                                           \
  for (type t = start; t test; t += step) out[slot] += in[(int)(t * (type)(in[0] % 2)) & 1] | 1

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  for (int i = 0; i < 6; i++) out[i] = 0;
  COUNT(0, float, 0, <= 1.0f, 0.05f);
  COUNT(1, float, 0, <= 1.0f, 0.1f);
  COUNT(2, float, 0, < 3.0f, 0.1f);
  COUNT(3, float, 0, <= 0.5f, 0.05f);
  COUNT(4, float, 1, >= 0, -0.1f);
  COUNT(5, double, 0, <= 1.0, 0.05);
}
