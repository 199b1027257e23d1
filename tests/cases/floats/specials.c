// Infinities, NaNs and the signs of zeros, where a compiler that assumes them away would fold the operation.
#include "../case.h"

#include <math.h>

static uint32_t kind(float x) { return isnan(x) ? 7 : (isinf(x) ? 2 : x != 0) + 4 * !!signbit(x); }

__attribute__((noinline)) static float difference(float a, float b) { return a - b; }
__attribute__((noinline)) static float product(float a, float b) { return a * b; }
__attribute__((noinline)) static float weighted(const float *x, uint32_t count) {
  float sum = 0;
  for (uint32_t i = 0; i < count; i++) sum += (float)i * x[i];
  return sum;
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  static const float edges[] = {0, -0.0f, 1, -2, 3e38f, INFINITY, -INFINITY, NAN};
  const float x = edges[in[0] % 8], y = edges[in[1] % 8], both[] = {x, y};
  out[0] = kind(x - x) | kind(x * 0.0f) << 4 | kind(x + 0.0f) << 8 | kind(0.0f - x) << 12 | kind(x / x) << 16;
  out[1] = kind(difference(x, x)) | kind(difference(y, 1)) << 4 | kind(product(x, 0)) << 8 | kind(product(y, x)) << 12;
  out[2] = kind(weighted(both, 1)) | kind(weighted(both, 2)) << 4;
  out[3] = (x < y) | (x <= y) << 1 | (x == y) << 2 | (x != y) << 3 | !(x > y) << 4 | !(x >= 1) << 5 | (x == 0) << 6;
  out[4] = kind(x < y ? x : y) | kind(in[2] & 1 ? -INFINITY : x) << 4 | kind(in[2] & 2 ? NAN : y) << 8;
  out[5] = kind(fabsf(sqrtf(x))) | kind(-(x + y)) << 4 | kind(0.0f / x) << 8 | kind(x + INFINITY) << 12;
  if (!(x < y)) out[6] = in[3];
  else out[7] = in[4];
}
