// Functions of libclc that give a zero the wrong sign. `libclc.SYMBOL` stands for the function that is replaced.
#include <opencl-c.h>

#define BUILT_IN __attribute__((overloadable))

/// Defines `NAME(x)` as an expression of `x` and of libclc's `result`.
#define CORRECT(T, NAME, SYMBOL, EXPRESSION)                                                                           \
  T original_##NAME##_##T(T x) __asm__("libclc._Z" SYMBOL);                                                            \
  BUILT_IN T NAME(T x) {                                                                                               \
    const T result = original_##NAME##_##T(x);                                                                         \
    return EXPRESSION;                                                                                                 \
  }

#define KEEP_SIGN(NAME, LENGTH) CORRECT(double, NAME, #LENGTH #NAME "d", x == 0 ? x : result)
// clang-format off
KEEP_SIGN(sin, 3) KEEP_SIGN(tan, 3) KEEP_SIGN(asin, 4) KEEP_SIGN(atan, 4) KEEP_SIGN(asinpi, 6) KEEP_SIGN(atanpi, 6)
KEEP_SIGN(expm1, 5) KEEP_SIGN(erf, 3)

// At its zeros, the sine has the sign of `x` and the cosine is positive. The tangent is their quotient.
#define TIMES_PI(T, CODE) \
  CORRECT(T, sinpi, "5sinpi" CODE, result == 0 ? copysign((T)0, x) : result) \
  CORRECT(T, cospi, "5cospi" CODE, result == 0 ? 0 : result) \
  CORRECT(T, tanpi, "5tanpi" CODE, result == 0 ? copysign((T)0, fabs(x - 2 * rint(x / 2)) == 1 ? -x : x) : result)
TIMES_PI(float, "f")
TIMES_PI(double, "d")

#define FRACT_IN(T, BELOW_ONE, SPACE) \
  BUILT_IN T fract(T x, SPACE T *whole) { \
    const T lower = floor(x); \
    const T rest = x - lower; \
    *whole = lower; \
    return x == 0 ? x : isinf(x) ? copysign((T)0, x) : rest > BELOW_ONE ? (T)BELOW_ONE : rest; \
  }
#define FRACT(T, BELOW_ONE) FRACT_IN(T, BELOW_ONE, global) FRACT_IN(T, BELOW_ONE, local) FRACT_IN(T, BELOW_ONE, private)
#define FRACT_SIZES(T, BELOW_ONE) \
  FRACT(T, BELOW_ONE) FRACT(T##2, BELOW_ONE) FRACT(T##3, BELOW_ONE) FRACT(T##4, BELOW_ONE) FRACT(T##8, BELOW_ONE) \
  FRACT(T##16, BELOW_ONE)
FRACT_SIZES(float, 0x1.fffffep-1f)
FRACT_SIZES(double, 0x1.fffffffffffffp-1)
// clang-format on
