#include "../case.h"

static int dot(const int8_t *a, const int8_t *b, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

static uint32_t byte(uint32_t word, int nth) { return word >> 8 * nth & 255; }

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  const uint32_t words[4] = {in[0], in[1], in[2], in[3]};
  out[0] = dot((const int8_t *)words, (const int8_t *)(words + 2), 8);
  out[1] = in[6];
  for (int i = 0; i < 4; i++) out[1] += byte(in[4], i) * byte(in[5], i);
  // Not these: the signs differ, the bytes cross, and one product is missing.
  for (int i = 0; i < 4; i++) out[2] += (int8_t)byte(in[7], i) * byte(in[8], i);
  for (int i = 0; i < 4; i++) out[3] += byte(in[9], i) * byte(in[10], 3 - i);
  for (int i = 0; i < 4; i++) out[4] += byte(in[11], i / 2 * 2) * byte(in[12], i / 2 * 2);
  out[5] = dot((const int8_t *)(in + 13), (const int8_t *)(in + 14), 4);
}
