// `log` and `log2` of a `float`. They take the place of libclc's, whose tables cost a device far more than arithmetic.
#include "float_bits.h"

#pragma STDC FP_CONTRACT ON

/// A number is `2^exponent * (1 + fraction)`, and the logarithm of the second factor is `fraction + correction`.
typedef struct {
  float exponent, fraction, correction;
} Parts;

/// The second factor lies between sqrt(1/2) and sqrt(2). The exponent stands for the result where that is not finite.
INLINE Parts split(float x) {
  const uint32_t root_of_half = 0x3f3504f3;
  const _Bool is_tiny = (bits_of(x) & 0x7f800000) == 0;
  const uint32_t bits = bits_of(is_tiny ? x * 0x1p23f : x);
  const uint32_t offset = bits - root_of_half;
  const float exponent = (float)(((int32_t)offset >> 23) - (is_tiny ? 23 : 0));
  const uint32_t special = bits << 1 == 0 ? bits_of(-__builtin_inff()) : bits == 0x7f800000 ? bits : 0x7fc00000;

  // A minimax fit of (log(1 + f) - f) / f^2.
  const float f = from_bits((offset & 0x7fffff) + root_of_half) - 1;
  float sum = -0.0762317f * f + 0.12914729f;
  sum = sum * f - 0.132475f;
  sum = sum * f + 0.14180596f;
  sum = sum * f - 0.1660843f;
  sum = sum * f + 0.20002013f;
  sum = sum * f - 0.2500161f;
  sum = sum * f + 0.33333325f;
  sum = sum * f - 0.49999988f;
  return (Parts){bits - 1 < 0x7f7fffff ? exponent : from_bits(special), f, sum * (f * f)};
}

__attribute__((overloadable)) float log(float x) {
  const Parts parts = split(x);
  return parts.exponent * 0.69314718f + (parts.fraction + parts.correction);
}

// 1 / log(2) is 1 + 0.44269504, and the product with the 1 is exact.
__attribute__((overloadable)) float log2(float x) {
  const Parts parts = split(x);
  return parts.exponent + (parts.fraction + (parts.fraction * 0.44269504f + parts.correction * 1.44269504f));
}
