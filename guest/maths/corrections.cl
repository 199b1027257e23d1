// Inputs for which libclc's functions go wrong. The name `libclc.SYMBOL` stands for the function that is replaced.
#include <opencl-c.h>

#define BUILT_IN __attribute__((overloadable))
#define VECTOR_SIZES(MACRO, T) MACRO(T, 2) MACRO(T, 3) MACRO(T, 4) MACRO(T, 8) MACRO(T, 16)

float original_lgamma_float(float x, private int *sign) __asm__("libclc._Z8lgamma_rfPi");
double original_lgamma_double(double x, private int *sign) __asm__("libclc._Z8lgamma_rdPi");
double original_pow(double x, double y) __asm__("libclc._Z3powdd");
double original_powr(double x, double y) __asm__("libclc._Z4powrdd");

// Just below zero, its reflection formula underflows. There, as at infinity, only the magnitude counts.
#define LGAMMA(T, TINY)                                                                                                \
  BUILT_IN T lgamma_r(T x, private int *sign) {                                                                        \
    const bool is_tiny = x < 0 && x > -TINY;                                                                           \
    const T result = original_lgamma_##T(is_tiny || isinf(x) ? fabs(x) : x, sign);                                     \
    if (is_tiny) *sign = -1;                                                                                           \
    return result;                                                                                                     \
  }                                                                                                                    \
  BUILT_IN T lgamma(T x) {                                                                                             \
    int sign;                                                                                                          \
    return lgamma_r(x, &sign);                                                                                         \
  }
LGAMMA(float, 0x1p-30f)
LGAMMA(double, 0x1p-60)

#define LGAMMA_IN(T, N, SPACE)                                                                                         \
  BUILT_IN T##N lgamma_r(T##N x, SPACE int##N *signs) {                                                                \
    int##N own;                                                                                                        \
    x = lgamma_r(x, &own);                                                                                             \
    *signs = own;                                                                                                      \
    return x;                                                                                                          \
  }
#define LGAMMA_SHARED(T, N) LGAMMA_IN(T, N, global) LGAMMA_IN(T, N, local)
#define LGAMMA_LANES(T, N)                                                                                             \
  BUILT_IN T##N lgamma_r(T##N x, private int##N *signs) {                                                              \
    for (int lane = 0; lane < N; lane++) x[lane] = lgamma_r(x[lane], (private int *)signs + lane);                     \
    return x;                                                                                                          \
  }                                                                                                                    \
  LGAMMA_SHARED(T, N)
LGAMMA_SHARED(float, )
LGAMMA_SHARED(double, )
VECTOR_SIZES(LGAMMA_LANES, float)
VECTOR_SIZES(LGAMMA_LANES, double)

// Its product with the logarithm must not overflow. Every exponent beyond this gives the same result.
static double tamed(double y) { return isfinite(y) && fabs(y) > 0x1p64 ? copysign(0x1p64, y) : y; }
BUILT_IN double pow(double x, double y) { return original_pow(x, tamed(y)); }
BUILT_IN double powr(double x, double y) { return original_powr(x, tamed(y)); }

// It scales a NaN like a number. The compiler's own expansion does not.
#define LDEXP(T, N)                                                                                                    \
  BUILT_IN T##N ldexp(T##N x, int##N n) { return __builtin_elementwise_ldexp(x, n); }
#define LDEXP_LANES(T, N)                                                                                              \
  LDEXP(T, N) BUILT_IN T##N ldexp(T##N x, int n) { return ldexp(x, (int##N)n); }
LDEXP(double, )
VECTOR_SIZES(LDEXP_LANES, double)

// It divides by pi, and a device may be so far out that the sum of the errors misses the bound.
BUILT_IN float atan2pi(float y, float x) {
  const float angle = atan2(y, x);
  const float size = fabs(angle);
  // A multiple of a quarter turn must come out exact.
  const float quarters = rint(size * (4 * M_1_PI_F));
  const float rest = size - (quarters == 3 ? 0x1.2d97c8p1f : quarters * M_PI_4_F);
  return copysign(rest == 0 ? quarters / 4 : mad(size, M_1_PI_F, size * 0x1.b9391p-27f), angle);
}
