// Conversions that seem to undo each other, and constants that a driver finds by inlining or by forwarding a store.
#include "../case.h"

#include <math.h>
#include <string.h>

#define APART __attribute__((noinline)) static

APART float to_float(int32_t number) { return number; }
APART int32_t to_integer(float number) { return number; }
APART double element(const double *table, uint32_t index) { return table[index]; }
APART float masked(uint32_t bits, uint32_t mask) { return bits & mask; }

static uint32_t high_word(double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return bits >> 32;
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  const double quarters = ((int32_t)(in[0] % 32) - 16) / 4.0;
  out[0] = to_integer(to_float(in[1] >> 2));
  out[1] = high_word(to_float(to_integer(quarters)));

  float held[4];
#pragma nounroll
  for (int i = 0; i < 4; i++) held[i] = (int32_t)(in[i] >> 2);
#pragma nounroll
  for (int i = 0; i < 4; i++) out[2 + i] = (int32_t)held[i];

  const double narrowed = (float)(in[2] * 1.1);
  memcpy(&out[6], &narrowed, sizeof narrowed);
  out[8] = high_word(rint(quarters));
  out[9] = high_word(trunc(quarters));
  out[10] = high_word(ceil(quarters));
  out[11] = high_word(floor(quarters * 0));

  double table[8];
  table[in[3] % 8] = 0;
  const double edge = in[4] & 1 ? -0.0 : INFINITY;
  out[12] = high_word(edge + element(table, in[3] % 8));
  out[13] = isnan(edge * element(table, in[3] % 8)) ? 1 : 0;
  out[14] = isnan((float)edge * masked(in[5], 0)) + 2 * (masked(in[5], 1) > 0);
}
