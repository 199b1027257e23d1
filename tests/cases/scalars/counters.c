// 64-bit counters that may be narrowed, beside ones that must not be.
#include "../case.h"

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  for (size_t i = 0; i < in[0] % 16; i++) out[0] += in[i];
  for (long i = (int8_t)in[1]; i > -140; i -= 3) out[1] += (uint32_t)(i >> 40) ^ (uint32_t)i;
  // These cross 2^32 and 2^31.
  for (size_t i = in[2] | 0xffffff80; i < 0x100000020; i++) out[2] += (uint32_t)(i >> 32) + 2;
  for (size_t i = in[3] >> 1; i <= in[4]; i += in[5] | 0x20000000) out[3] += (uint32_t)(i >> 28);
  for (long i = 0x7ffffff0 + (in[6] & 7); i < 0x80000010; i++) out[4] += i > 0x7fffffff;
  // In 32 bits this quotient can overflow.
  const int64_t quotient = (int64_t)(int32_t)(in[7] << 31) / ((int32_t)in[8] >> 30 | 1);
  out[5] = (uint32_t)(quotient >> 16);
}
