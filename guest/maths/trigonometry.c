// Sine, cosine and tangent of a `float`. They take the place of libclc's, which need a fused multiply-add.
// Nothing here depends on whether the device fuses. The polynomials are minimax fits on [-pi/4, pi/4].
#include "float_bits.h"

#pragma STDC FP_CONTRACT ON

INLINE uint32_t high_product(uint32_t left, uint32_t right) { return (uint64_t)left * right >> 32; }
INLINE uint32_t funnel(uint32_t high, uint32_t low, uint32_t shift) { return high << shift | low >> 1 >> (31 - shift); }

/// Negates `x` if the highest bit of `sign` is set.
INLINE float with_sign(float x, uint32_t sign) { return from_bits(bits_of(x) ^ (sign & 0x80000000)); }

/// An angle is `quadrant * pi/2 + rest`.
typedef struct {
  uint32_t quadrant;
  float rest;
} Reduced;

/// Cody and Waite's method. The count has 12 bits, and no piece of pi/2 but the last has more, so the products are
/// exact. So are the first two differences, and what the third loses is added back.
INLINE Reduced reduce_small(float x) {
  const int32_t quadrant = (int32_t)(x * 0.63661977f + 0.5f);
  const float count = (float)quadrant;
  const float near = x - count * 0x1.922p+0f - count * -0x1.2cp-18f;
  const float third = count * 0x1.11p-26f;
  const float rest = near - third;
  return (Reduced){quadrant, rest + (near - rest - third - count * 0x1.68c234p-39f)};
}

/// Payne and Hanek's method: multiplies the significand by just those 96 bits of 2/pi that matter at this exponent.
INLINE Reduced reduce_large(uint32_t bits) {
  static const uint32_t two_over_pi[] = {0,          0xa2f9836e, 0x4e441529, 0xfc2757d1,
                                         0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};
  const uint32_t significand = (bits & 0x7fffff) | 0x800000;
  const uint32_t first = (bits >> 23) - 120;
  const uint32_t *words = two_over_pi + first / 32;
  const uint32_t upper = funnel(words[0], words[1], first % 32);
  const uint32_t middle = funnel(words[1], words[2], first % 32);
  const uint32_t lower = funnel(words[2], words[3], first % 32);

  // The quadrants modulo 4, with two bits before the point.
  const uint32_t carried = high_product(significand, lower);
  const uint32_t low = significand * middle + carried;
  const uint32_t high = significand * upper + high_product(significand, middle) + (low < carried);

  // The distance to the nearest whole quadrant. For no float is it so small that the first word is zero.
  const uint32_t negative = (int32_t)(high << 2) >> 31;
  const uint32_t head = funnel(high, low, 2) ^ negative;
  const uint32_t zeros = __builtin_clz(head | 1);
  const uint32_t angle = high_product(funnel(head, low << 2 ^ negative, zeros), 0xc90fdaa2); // times pi/4
  const float rest = (float)(int32_t)(angle >> 1) * from_bits((127 - 30 - zeros) << 23);
  return (Reduced){(high >> 30) - negative, bits < 0x7f800000 ? with_sign(rest, negative) : __builtin_nanf("")};
}

/// Of the magnitude of `x`.
INLINE Reduced reduce(float x) {
  const uint32_t bits = bits_of(x) & 0x7fffffff;
  return bits < bits_of(6400) ? reduce_small(from_bits(bits)) : reduce_large(bits);
}

/// In an odd quadrant the sine is the cosine of the rest, so the coefficients are chosen and one polynomial serves.
INLINE float sine(uint32_t quadrant, float rest) {
  const _Bool odd = quadrant & 1;
  const float square = rest * rest;
  const float first = odd ? 1 : rest;
  float sum = odd ? 2.4432104e-05f * square - 0.0013887308f : -0.00019507846f;
  sum = sum * square + (odd ? 0.041666646f : 0.008332106f);
  sum = sum * square + (odd ? -0.5f : -0.16666654f);
  return with_sign(sum * (square * first) + first, quadrant << 30);
}

__attribute__((overloadable)) float sin(float x) {
  const Reduced angle = reduce(x);
  return with_sign(sine(angle.quadrant, angle.rest), bits_of(x));
}

__attribute__((overloadable)) float cos(float x) {
  const Reduced angle = reduce(x);
  return sine(angle.quadrant + 1, angle.rest);
}

__attribute__((overloadable)) float tan(float x) {
  const Reduced angle = reduce(x);
  const float square = angle.rest * angle.rest;
  float sum = 0.009424246f * square + 0.0030558293f;
  sum = sum * square + 0.024468992f;
  sum = sum * square + 0.053400766f;
  sum = sum * square + 0.1333892f;
  sum = sum * square + 0.33333153f;
  const float tangent = sum * (square * angle.rest) + angle.rest;
  return with_sign(angle.quadrant & 1 ? -1 / tangent : tangent, bits_of(x));
}
