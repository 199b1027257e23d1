// Arithmetic and conversions that name a rounding mode. A device only rounds to the nearest, so the others take that
// result, find the sign of its error, and step to the neighbour if need be.
#pragma once

#include <host_defines.h>

namespace __unpoint {

enum Rounding { rn, rz, ru, rd };

__host__ __device__ inline float towards(float x, float y) { return __builtin_nextafterf(x, y); }
__host__ __device__ inline double towards(double x, double y) { return __builtin_nextafter(x, y); }

/// Whether the result moves from the nearest, given the sign of the exact value less that.
template <Rounding mode, class T, class Error> __host__ __device__ bool steps(T nearest, Error error) {
  const bool up = mode == ru || (mode == rz && nearest < 0), down = mode == rd || (mode == rz && nearest > 0);
  return (up && error > 0) || (down && error < 0);
}

template <Rounding mode, class T, class Error> __host__ __device__ T direct(T nearest, Error error) {
  return steps<mode>(nearest, error) ? towards(nearest, T(error > 0 ? __builtin_inff() : -__builtin_inff())) : nearest;
}

/// The same for an operation that may have overflowed, which leaves its error no number.
template <Rounding mode, class T> __device__ T direct(T nearest, T error, bool hasFiniteResult) {
  return direct<mode>(nearest, __builtin_isinf(nearest) ? hasFiniteResult ? -nearest : 0 : error);
}

/// The error of a result near this number might underflow, unless it is first multiplied by what this gives.
template <class T> __device__ T magnifier(T x) {
  const bool isFloat = sizeof(T) == sizeof(float);
  return __builtin_elementwise_abs(x) < T(isFloat ? 8.470329472543003e-22 : 1e-270)
             ? T(1ULL << (isFloat ? 25 : 55)) * T(1ULL << (isFloat ? 25 : 55))
             : 1;
}

template <class T> __device__ T errorOfSum(T a, T b, T sum) {
  const T scale = magnifier(__builtin_elementwise_abs(a) + __builtin_elementwise_abs(b));
  a *= scale, b *= scale, sum *= scale;
  const T part = sum - a;
  return (a - (sum - part)) + (b - part);
}

template <Rounding mode, class T> __device__ T add(T a, T b) {
  const T sum = mode == rd ? -(-a - b) : a + b;
  return mode == rn ? sum : direct<mode>(sum, errorOfSum(a, b, sum), __builtin_isfinite(a) && __builtin_isfinite(b));
}

template <Rounding mode, class T> __device__ T multiply(T a, T b) {
  const T product = a * b;
  if (mode == rn) return product;
  const bool isFirstLess = __builtin_elementwise_abs(a) < __builtin_elementwise_abs(b);
  const T scale = magnifier(product), less = (isFirstLess ? a : b) * scale, greater = isFirstLess ? b : a;
  const T error = product == 0 && a != 0 && b != 0 ? __builtin_elementwise_copysign(T(1), product)
                                                   : __builtin_elementwise_fma(less, greater, -product * scale);
  return direct<mode>(product, error, __builtin_isfinite(a) && __builtin_isfinite(b));
}

template <Rounding mode, class T> __device__ T divide(T a, T b) {
  const T quotient = a / b;
  if (mode == rn) return quotient;
  const T scale = magnifier(a), rest = __builtin_elementwise_fma(-quotient * scale, b, a * scale);
  return direct<mode>(quotient, b < 0 ? -rest : rest, __builtin_isfinite(a) && b != 0);
}

template <Rounding mode, class T> __device__ T root(T x) {
  const T nearest = __builtin_elementwise_sqrt(x), scale = magnifier(x);
  return mode == rn ? nearest : direct<mode>(nearest, __builtin_elementwise_fma(-nearest * scale, nearest, x * scale));
}

/// Saturates, and gives 0 for a NaN.
template <class Integer, Rounding mode, class T> __host__ __device__ Integer toInteger(T x) {
  x = mode == rn   ? __builtin_elementwise_roundeven(x)
      : mode == rz ? __builtin_elementwise_trunc(x)
      : mode == ru ? __builtin_elementwise_ceil(x)
                   : __builtin_elementwise_floor(x);
  const Integer most = ~0ULL >> (64 - 8 * sizeof(Integer) + (Integer(-1) < 0)), least = ~most;
  return x >= T(most) ? most : x <= T(least) ? least : x == x ? Integer(x) : 0;
}

template <class T, Rounding mode, class Integer> __device__ T fromInteger(Integer x) {
  const T nearest = x;
  if (mode == rn) return nearest;
  const Integer most = ~0ULL >> (64 - 8 * sizeof(Integer) + (Integer(-1) < 0));
  const bool isBeyond = nearest >= T(most / 2 + 1) * 2;
  return direct<mode>(nearest, isBeyond ? -1 : (x > Integer(nearest)) - (x < Integer(nearest)));
}

} // namespace __unpoint

// clang-format off
#define __UNPOINT_MODES(X, ...) X(rn, __VA_ARGS__) X(rz, __VA_ARGS__) X(ru, __VA_ARGS__) X(rd, __VA_ARGS__)
#define __UNPOINT_ARITHMETIC(mode, prefix, T) \
  __UNPOINT_DEVICE T prefix##add_##mode(T a, T b) { return __unpoint::add<__unpoint::mode>(a, b); } \
  __UNPOINT_DEVICE T prefix##sub_##mode(T a, T b) { return __unpoint::add<__unpoint::mode>(a, -b); } \
  __UNPOINT_DEVICE T prefix##mul_##mode(T a, T b) { return __unpoint::multiply<__unpoint::mode>(a, b); } \
  __UNPOINT_DEVICE T prefix##div_##mode(T a, T b) { return __unpoint::divide<__unpoint::mode>(a, b); } \
  __UNPOINT_DEVICE T prefix##rcp_##mode(T x) { return __unpoint::divide<__unpoint::mode>(T(1), x); } \
  __UNPOINT_DEVICE T prefix##sqrt_##mode(T x) { return __unpoint::root<__unpoint::mode>(x); }
__UNPOINT_MODES(__UNPOINT_ARITHMETIC, __f, float)
__UNPOINT_MODES(__UNPOINT_ARITHMETIC, __d, double)
__UNPOINT_DEVICE float __fmaf_ieee_rn(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
__UNPOINT_DEVICE float __fmaf_rn(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
__UNPOINT_DEVICE double __fma_rn(double a, double b, double c) { return __builtin_fma(a, b, c); }

#define __UNPOINT_CONVERT(mode, T, name, Integer) \
  __UNPOINT_DEVICE Integer __##T##2##name##_##mode(T x) { return __unpoint::toInteger<Integer, __unpoint::mode>(x); } \
  __UNPOINT_DEVICE T __##name##2##T##_##mode(Integer x) { return __unpoint::fromInteger<T, __unpoint::mode>(x); }
#define __UNPOINT_CONVERSIONS(mode, T) __UNPOINT_CONVERT(mode, T, int, int) __UNPOINT_CONVERT(mode, T, uint, unsigned) \
  __UNPOINT_CONVERT(mode, T, ll, long long) __UNPOINT_CONVERT(mode, T, ull, unsigned long long)
__UNPOINT_MODES(__UNPOINT_CONVERSIONS, float)
__UNPOINT_MODES(__UNPOINT_CONVERSIONS, double)
#define __UNPOINT_NARROW(mode, ...) \
  __UNPOINT_DEVICE float __double2float_##mode(double x) { return __unpoint::direct<__unpoint::mode>((float)x, x - (float)x); }
__UNPOINT_MODES(__UNPOINT_NARROW, )
// clang-format on
