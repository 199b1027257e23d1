// `exp` of a `double`. It takes the place of libclc's, which reads two tables and needs a fused multiply-add.
#include "float_bits.h"

#pragma STDC FP_CONTRACT ON

INLINE double power_of_two(int32_t exponent) { return __builtin_bit_cast(double, (uint64_t)(exponent + 1023) << 52); }

__attribute__((overloadable)) double exp(double x) {
  if (!(x <= 709.782712893384)) return x + __builtin_inf();
  if (x < -746) return 0;
  // The sum is positive, so cutting off its fraction rounds to nearest.
  const int32_t doublings = (int32_t)(x * 1.4426950408889634 + 2048.5) - 2048;
  // The first part of log(2) has so few bits that its product is exact.
  const double high = x - doublings * 0x1.62e42feep-1;
  const double low = doublings * 0x1.a39ef35793c76p-33;
  const double r = high - low;

  // The Taylor series of (exp(r) - 1 - r) / r^2, shortened by Chebyshev's polynomials.
  double sum = 0x1.af4e09f575337p-26 * r + 0x1.28919d85e600cp-22;
  sum = sum * r + 0x1.71de0221ee58cp-19;
  sum = sum * r + 0x1.a019b8f8c56ffp-16;
  sum = sum * r + 0x1.a01a01abecf31p-13;
  sum = sum * r + 0x1.6c16c17891214p-10;
  sum = sum * r + 0x1.11111111100d2p-7;
  sum = sum * r + 0x1.5555555553d55p-5;
  sum = sum * r + 0x1.5555555555557p-3;
  sum = sum * r + 0x1.0000000000001p-1;
  // In two steps, since the whole power may be out of range.
  const int32_t half = doublings >> 1;
  return (1 + ((sum * (r * r) - low) + high)) * power_of_two(half) * power_of_two(doublings - half);
}
