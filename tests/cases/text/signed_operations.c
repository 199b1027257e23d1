// Operations whose spelling differs between the languages, on values near the ends of their range.
#include "../case.h"

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  static const int32_t edges[] = {INT32_MIN, INT32_MIN + 1, -7, -1, 0, 1, 7, INT32_MAX};
  const int32_t a = in[0] & 8 ? edges[in[0] % 8] : (int32_t)in[1];
  const int32_t b = in[2] & 8 ? edges[in[2] % 8] : (int32_t)in[3] >> (in[4] % 32);
  if (b != 0 && (a != INT32_MIN || b != -1)) out[0] = a / b, out[1] = a % b;
  if (b != 0) out[2] = (uint32_t)a / b, out[3] = (uint32_t)a % b;
  out[4] = a % 7 + a / -3;
  out[5] = (a >> (in[5] % 32)) ^ (-100 >> (in[6] % 32));
  out[6] = a < 0 ? 0u - a : (uint32_t)a;
  out[7] = (a < b ? a : b) ^ (a > -5 ? a : -5);
  out[8] = (uint64_t)(uint32_t)a * (uint32_t)b >> 32;
  out[9] = __builtin_popcount(a) | (a ? __builtin_clz(a) << 8 | __builtin_ctz(a) << 16 : 0);
  out[10] = __builtin_bitreverse32(a);
  out[11] = (int32_t)((float)(a / 4) * 0.75f);
  out[12] = (uint32_t)((float)((uint32_t)a / 2) * 1.5f);
  out[13] = (int32_t)__builtin_rintf((float)(a % 64) * 0.5f);
}
