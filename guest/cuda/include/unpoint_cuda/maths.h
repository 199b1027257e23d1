// A kernel's <math.h>, with what CUDA adds to it.
#pragma once

#include <host_defines.h>

#include <cmath>
#include <cstdlib>

// clang-format off
#define __UNPOINT_PRECISIONS(X, ...) X(float, f, __VA_ARGS__) X(double, , __VA_ARGS__)
#define __UNPOINT_UNARY_OF(T, f, name, R) __UNPOINT_DEVICE R name##f(T x) { return __builtin_##name##f(x); }
#define __UNPOINT_BINARY_OF(T, f, name, Second) __UNPOINT_DEVICE T name##f(T x, Second y) { return __builtin_##name##f(x, y); }
#define __UNPOINT_UNARY(name) __UNPOINT_UNARY_OF(float, f, name, float) __UNPOINT_UNARY_OF(double, , name, double)
#define __UNPOINT_BINARY(name) __UNPOINT_BINARY_OF(float, f, name, float) __UNPOINT_BINARY_OF(double, , name, double)

__UNPOINT_UNARY(acos) __UNPOINT_UNARY(acosh) __UNPOINT_UNARY(asin) __UNPOINT_UNARY(asinh) __UNPOINT_UNARY(atan)
__UNPOINT_UNARY(atanh) __UNPOINT_UNARY(cbrt) __UNPOINT_UNARY(ceil) __UNPOINT_UNARY(cos) __UNPOINT_UNARY(cosh)
__UNPOINT_UNARY(erf) __UNPOINT_UNARY(erfc) __UNPOINT_UNARY(exp) __UNPOINT_UNARY(exp10) __UNPOINT_UNARY(exp2)
__UNPOINT_UNARY(expm1) __UNPOINT_UNARY(fabs) __UNPOINT_UNARY(floor) __UNPOINT_UNARY(lgamma) __UNPOINT_UNARY(log)
__UNPOINT_UNARY(log10) __UNPOINT_UNARY(log1p) __UNPOINT_UNARY(log2) __UNPOINT_UNARY(logb) __UNPOINT_UNARY(nearbyint)
__UNPOINT_UNARY(rint) __UNPOINT_UNARY(round) __UNPOINT_UNARY(sin) __UNPOINT_UNARY(sinh) __UNPOINT_UNARY(sqrt)
__UNPOINT_UNARY(tan) __UNPOINT_UNARY(tanh) __UNPOINT_UNARY(tgamma) __UNPOINT_UNARY(trunc)
__UNPOINT_BINARY(atan2) __UNPOINT_BINARY(copysign) __UNPOINT_BINARY(fdim) __UNPOINT_BINARY(fmax) __UNPOINT_BINARY(fmin)
__UNPOINT_BINARY(fmod) __UNPOINT_BINARY(hypot) __UNPOINT_BINARY(nextafter) __UNPOINT_BINARY(pow) __UNPOINT_BINARY(remainder)
__UNPOINT_PRECISIONS(__UNPOINT_UNARY_OF, ilogb, int)
__UNPOINT_PRECISIONS(__UNPOINT_UNARY_OF, lrint, long) __UNPOINT_PRECISIONS(__UNPOINT_UNARY_OF, llrint, long long)
__UNPOINT_PRECISIONS(__UNPOINT_UNARY_OF, lround, long) __UNPOINT_PRECISIONS(__UNPOINT_UNARY_OF, llround, long long)
__UNPOINT_PRECISIONS(__UNPOINT_BINARY_OF, ldexp, int) __UNPOINT_PRECISIONS(__UNPOINT_BINARY_OF, scalbn, int)
__UNPOINT_PRECISIONS(__UNPOINT_BINARY_OF, scalbln, long) __UNPOINT_PRECISIONS(__UNPOINT_BINARY_OF, frexp, int *)
__UNPOINT_BINARY_OF(float, f, modf, float *) __UNPOINT_BINARY_OF(double, , modf, double *)

__UNPOINT_DEVICE int abs(int x) { return __builtin_abs(x); }
__UNPOINT_DEVICE long labs(long x) { return __builtin_labs(x); }
__UNPOINT_DEVICE long long llabs(long long x) { return __builtin_llabs(x); }

namespace __unpoint {

/// The sine of `pi * (x + quarters / 2)`. The reduction is exact.
template <class T> __host__ __device__ T sineOfHalfTurns(T x, int quarters) {
  const T halves = __builtin_elementwise_roundeven(2 * x), angle = (x - halves / 2) * T(3.14159265358979323846);
  const T quadrant = halves - 4 * __builtin_elementwise_floor(halves / 4) + quarters;
  const T value = quadrant == 1 || quadrant == 3 ? __builtin_elementwise_cos(angle) : __builtin_elementwise_sin(angle);
  return quadrant == 2 || quadrant == 3 ? 0 - value : value;
}

/// Newton's method on the logarithm, which is concave, from a rough guess. `x` is in (0, 1/2].
__host__ __device__ inline double inverseOfTail(double x) {
  const double target = __builtin_log(x);
  double y = __builtin_sqrt(-target - 0.5 * __builtin_log(1 - 2 * target));
  for (int step = 0; step < 6; step++) {
    const double tail = __builtin_erfc(y);
    y += (__builtin_log(tail) - target) * tail * __builtin_exp(y * y) * 0.88622692545275801365;
  }
  return y;
}

/// Of `erf`, from it and its complement, whichever is the more exact.
__host__ __device__ inline double inverseOfError(double x, double complement) {
  if (complement == 0) return __builtin_copysign(__builtin_inf(), x);
  if (!(complement > 0.5)) return __builtin_copysign(inverseOfTail(complement), x);
  double y = x;
  for (int step = 0; step < 5; step++) y -= (__builtin_erf(y) - x) * __builtin_exp(y * y) * 0.88622692545275801365;
  return y;
}

} // namespace __unpoint

#define __UNPOINT_ADDITIONS(T, f, unused) \
  __UNPOINT_DEVICE T fma##f(T a, T b, T c) { return __builtin_fma##f(a, b, c); } \
  __UNPOINT_DEVICE T remquo##f(T x, T y, int *quotient) { return __builtin_remquo##f(x, y, quotient); } \
  __UNPOINT_DEVICE T nan##f(const char *payload) { return __builtin_nan##f(payload); } \
  __UNPOINT_DEVICE void sincos##f(T x, T *sine, T *cosine) { *sine = __builtin_sin##f(x), *cosine = __builtin_cos##f(x); } \
  __UNPOINT_DEVICE T powi##f(T x, int n) { return __builtin_pow##f(x, n); } \
  __UNPOINT_BOTH T rsqrt##f(T x) { return 1 / __builtin_sqrt##f(x); } \
  __UNPOINT_BOTH T rcbrt##f(T x) { return 1 / __builtin_cbrt##f(x); } \
  __UNPOINT_BOTH T sinpi##f(T x) { return __unpoint::sineOfHalfTurns(x, 0); } \
  __UNPOINT_BOTH T cospi##f(T x) { return __unpoint::sineOfHalfTurns(x, 1); } \
  __UNPOINT_BOTH void sincospi##f(T x, T *sine, T *cosine) { *sine = sinpi##f(x), *cosine = cospi##f(x); } \
  __UNPOINT_BOTH T erfinv##f(T x) { return __unpoint::inverseOfError(x, 1 - __builtin_fabs(x)); } \
  __UNPOINT_BOTH T erfcinv##f(T x) { return __unpoint::inverseOfError(1.0 - x, x > 1 ? 2.0 - x : x); } \
  __UNPOINT_BOTH T normcdf##f(T x) { return __builtin_erfc##f(x * T(-0.70710678118654752440)) / 2; } \
  __UNPOINT_BOTH T normcdfinv##f(T x) { return T(-1.41421356237309504880) * erfcinv##f(2 * x); } \
  __UNPOINT_DEVICE T rhypot##f(T x, T y) { return 1 / hypot##f(x, y); } \
  __UNPOINT_DEVICE T norm3d##f(T x, T y, T z) { return hypot##f(hypot##f(x, y), z); } \
  __UNPOINT_DEVICE T norm4d##f(T x, T y, T z, T w) { return hypot##f(hypot##f(x, y), hypot##f(z, w)); } \
  __UNPOINT_DEVICE T rnorm3d##f(T x, T y, T z) { return 1 / norm3d##f(x, y, z); } \
  __UNPOINT_DEVICE T rnorm4d##f(T x, T y, T z, T w) { return 1 / norm4d##f(x, y, z, w); } \
  __UNPOINT_DEVICE T fdivide##f(T x, T y) { return x / y; } \
  __UNPOINT_DEVICE int __isnan##f(T x) { return __builtin_isnan(x); } \
  __UNPOINT_DEVICE int __isinf##f(T x) { return __builtin_isinf(x); } \
  __UNPOINT_DEVICE int __finite##f(T x) { return __builtin_isfinite(x); }
__UNPOINT_PRECISIONS(__UNPOINT_ADDITIONS, )
__UNPOINT_BOTH float rsqrt(float x) { return rsqrtf(x); }
__UNPOINT_DEVICE void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
__UNPOINT_DEVICE float fma(float a, float b, float c) { return fmaf(a, b, c); }
__UNPOINT_DEVICE float exp10(float x) { return exp10f(x); }
__UNPOINT_DEVICE int __isfinited(double x) { return __builtin_isfinite(x); }
__UNPOINT_DEVICE int __signbitf(float x) { return __builtin_signbit(x); }
__UNPOINT_DEVICE int __signbitd(double x) { return __builtin_signbit(x); }

// CUDA lets these be rough. The section tells the compiler that the device's own instructions will do.
#define __UNPOINT_ROUGH(name, parameters, result) __UNPOINT_DEVICE __attribute__((section("unpoint_rough"))) float name parameters { return result; }
__UNPOINT_ROUGH(__expf, (float x), __builtin_expf(x)) __UNPOINT_ROUGH(__exp10f, (float x), __builtin_exp10f(x))
// A device's logarithm is defined only for positive, normal numbers.
#define __UNPOINT_ROUGH_LOG(name) __UNPOINT_ROUGH(__##name, (float x), \
  x >= __FLT_MIN__ ? x < __builtin_inff() ? __builtin_##name(x) : x : x > -__FLT_MIN__ ? -__builtin_inff() : __builtin_nanf(""))
__UNPOINT_ROUGH_LOG(logf) __UNPOINT_ROUGH_LOG(log2f) __UNPOINT_ROUGH_LOG(log10f)
__UNPOINT_ROUGH(__powf, (float x, float y), __builtin_exp2f(y * __log2f(x)))
__UNPOINT_ROUGH(__sinf, (float x), __builtin_sinf(x)) __UNPOINT_ROUGH(__cosf, (float x), __builtin_cosf(x))
__UNPOINT_ROUGH(__tanf, (float x), __builtin_tanf(x)) __UNPOINT_ROUGH(__fdividef, (float x, float y), x / y)
__UNPOINT_DEVICE void __sincosf(float x, float *sine, float *cosine) { *sine = __sinf(x), *cosine = __cosf(x); }
__UNPOINT_DEVICE float __saturatef(float x) { return x > 0 ? x < 1 ? x : 1 : 0; }
__UNPOINT_DEVICE float __frsqrt_rn(float x) { return 1 / __builtin_sqrt((double)x); }

// Where the signs differ, the comparison is of unsigned numbers.
#define __UNPOINT_EXTREMES(R, A, B) \
  __UNPOINT_BOTH R min(A a, B b) { return __builtin_elementwise_min((R)a, (R)b); } \
  __UNPOINT_BOTH R max(A a, B b) { return __builtin_elementwise_max((R)a, (R)b); }
#define __UNPOINT_INTEGER_EXTREMES(T) __UNPOINT_EXTREMES(T, T, T) __UNPOINT_EXTREMES(unsigned T, unsigned T, unsigned T) \
  __UNPOINT_EXTREMES(unsigned T, unsigned T, T) __UNPOINT_EXTREMES(unsigned T, T, unsigned T)
__UNPOINT_INTEGER_EXTREMES(int) __UNPOINT_INTEGER_EXTREMES(long) __UNPOINT_INTEGER_EXTREMES(long long)
#define __UNPOINT_FLOAT_EXTREMES(R, A, B) \
  __UNPOINT_BOTH R min(A a, B b) { return __builtin_elementwise_minnum((R)a, (R)b); } \
  __UNPOINT_BOTH R max(A a, B b) { return __builtin_elementwise_maxnum((R)a, (R)b); }
__UNPOINT_FLOAT_EXTREMES(float, float, float) __UNPOINT_FLOAT_EXTREMES(double, double, double)
__UNPOINT_FLOAT_EXTREMES(double, float, double) __UNPOINT_FLOAT_EXTREMES(double, double, float)
#define __UNPOINT_NAMED_EXTREMES(prefix, T) \
  __UNPOINT_BOTH T prefix##min(T a, T b) { return min(a, b); } __UNPOINT_BOTH T prefix##max(T a, T b) { return max(a, b); }
__UNPOINT_NAMED_EXTREMES(u, unsigned) __UNPOINT_NAMED_EXTREMES(ll, long long) __UNPOINT_NAMED_EXTREMES(ull, unsigned long long)
// clang-format on

// The overloads of C++.
#include <__clang_cuda_cmath.h>
#include <math.h>
