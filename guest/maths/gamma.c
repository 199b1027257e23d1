// The gamma function. It takes the place of libclc's, which goes through lgamma and so misses OpenCL's error bound.
#include <stddef.h>

// The Taylor series of 1 / gamma(1 + z), highest power first.
static const double series[] = {5.100370287454476e-13,   -3.696805618642206e-12,
                                7.782263439905071e-12,   1.0434267116911005e-10,
                                -1.18127457048702e-09,   5.002007644469223e-09,
                                6.116095104481416e-09,   -2.056338416977607e-07,
                                1.133027231981696e-06,   -1.2504934821426706e-06,
                                -2.013485478078824e-05,  0.0001280502823881162,
                                -0.00021524167411495098, -0.0011651675918590652,
                                0.0072189432466631,      -0.009621971527876973,
                                -0.04219773455554433,    0.16653861138229148,
                                -0.04200263503409524,    -0.6558780715202539,
                                0.5772156649015329,      1.0};

// Beyond this distance from zero, the result overflows or vanishes.
static const double farthest = 190;

__attribute__((overloadable)) double tgamma(double x) {
  const double nearest = __builtin_rint(x);
  if (x == 0) return 1 / x;
  if (x != x || (x < 0 && x == nearest)) return __builtin_nan("");
  if (x > farthest) return __builtin_inf();
  if (x < -farthest) return __builtin_fmod(__builtin_floor(x), 2) == 0 ? 0.0 : -0.0;

  const double z = x - nearest;
  double reciprocal = 0;
  for (size_t term = 0; term < sizeof series / sizeof *series; term++) reciprocal = reciprocal * z + series[term];

  // gamma(x + 1) = x gamma(x) leads from 1 + z to x. There is one division, since a device's may be inexact. The scale
  // keeps the divisor finite where the result is subnormal.
  const double scale = x < -20 ? 0x1p-64 : 1;
  reciprocal *= scale;
  for (int step = 0; step >= (int)nearest; step--) reciprocal *= z + step;
  double result = scale / reciprocal;
  for (int step = 1; step < (int)nearest; step++) result *= z + step;
  return result;
}

__attribute__((overloadable)) float tgamma(float x) { return (float)tgamma((double)x); }
