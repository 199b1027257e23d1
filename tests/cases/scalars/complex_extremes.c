// Complex arithmetic and functions at infinities, NaNs and zeros, and division of very large and very small numbers.
// FLAGS: -cl-fp32-correctly-rounded-divide-sqrt
#include "../case.h"

#include <complex.h>
#include <math.h>

/// Annex G leaves a sign open in many of the cases where a part of the operand is not finite.
static uint32_t kind(float x, _Bool with_sign) {
  if (isnan(x)) return 7;
  return (isinf(x) ? 2 : x != 0) + 4 * (with_sign && signbit(x));
}

/// A number of any normal magnitude, with a few digits.
static double spread(uint32_t word, int range) { return ldexp(word % 7 + 1, (int)(word / 8 % (2 * range)) - range); }

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  static const float edges[] = {0, -0.0f, 0.5f, -2, 1e9f, -1e30f, INFINITY, -INFINITY, NAN};
  const uint32_t id = unpoint_global_id(0);
  const float complex z = __builtin_complex(edges[id % 9], edges[id / 9 % 9]);
  const _Bool is_finite = isfinite(crealf(z)) && isfinite(cimagf(z));
  const float complex results[] = {csqrtf(z), cexpf(z), clogf(z), csinhf(z), ccoshf(z), ctanhf(z), casinf(z), cacosf(z),
                                   catanhf(z)};
  for (int n = 0; n < 9; n++) out[n] = kind(crealf(results[n]), is_finite) << 4 | kind(cimagf(results[n]), is_finite);

  // A product that overflows is infinite, whatever else is a NaN.
  const float complex product = z * __builtin_complex(1e30f, edges[in[0] % 9]);
  out[9] = kind(crealf(product), 1) << 4 | kind(cimagf(product), 1);

  // A power of two in each part of the divisor keeps each step exact. Its ratio underflows.
  const double complex w = __builtin_complex(ldexp(1, 400 + in[1] % 200), ldexp(1, -700 - (int)(in[2] % 200)));
  const double imaginary = cimag(__builtin_complex(spread(in[3], 50) * 0x1p900, 0.0) / w);
  __builtin_memcpy(out + 10, &imaginary, 8);
  const float large = spread(in[4], 10) * 0x1p100;
  const float small = cimagf(__builtin_complex(large, 0.0f) / __builtin_complex(0x1p40f, ldexpf(1, -100 - (int)(in[5] % 9))));
  __builtin_memcpy(out + 12, &small, 4);

  out[13] = ilogbf(crealf(z));
  out[14] = ilogb(cimagf(z));
  out[15] = (ilogbf(crealf(z)) == FP_ILOGBNAN) + ilogb(ldexp(1, -1030 - (int)(in[7] % 40)));
}
