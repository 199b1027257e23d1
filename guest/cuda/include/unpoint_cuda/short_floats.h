// What the half and the bfloat16 share. Each operation is done in `float` and rounded once more, which is exact for all
// but `fma`: that goes through `double`.
#pragma once

#include <cuda_runtime.h>

#include <type_traits>

namespace __unpoint {

struct HalfFormat {
  __UNPOINT_BOTH float widen(unsigned short bits) { return __builtin_bit_cast(_Float16, bits); }
  template <class T> __UNPOINT_BOTH unsigned short narrow(T x) {
    return __builtin_bit_cast(unsigned short, (_Float16)x);
  }
};

struct BrainFormat {
  __UNPOINT_BOTH float widen(unsigned short bits) { return __builtin_bit_cast(float, (unsigned)bits << 16); }
  __UNPOINT_BOTH unsigned short narrow(float x) {
    const unsigned bits = __builtin_bit_cast(unsigned, x);
    return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
  /// By way of the float that is rounded to odd, so that it is rounded only once.
  __UNPOINT_BOTH unsigned short narrow(double x) {
    const float near = x;
    const unsigned towardsZero = __builtin_bit_cast(unsigned, near) - (__builtin_fabs(near) > __builtin_fabs(x));
    return narrow(__builtin_bit_cast(float, towardsZero | (near != x)));
  }
};

} // namespace __unpoint

// clang-format off
#define __UNPOINT_FROM_NUMBER(H, Format, T, Via) __host__ __device__ H(T x) : __x(__unpoint::Format::narrow((Via)x)) {}

// The types H and H2, with their raw forms.
#define __UNPOINT_SHORT_TYPES(H, H2, Format) \
  struct __align__(2) H##_raw { unsigned short x; }; \
  struct __align__(4) H2##_raw { unsigned short x, y; }; \
  struct __align__(2) H { \
    H() = default; \
    __host__ __device__ constexpr H(H##_raw raw) : __x(raw.x) {} \
    __UNPOINT_FROM_NUMBER(H, Format, float, float) __UNPOINT_FROM_NUMBER(H, Format, double, double) \
    template <class T, class = typename std::enable_if<std::is_integral<T>::value>::type> __UNPOINT_FROM_NUMBER(H, Format, T, double) \
    __host__ __device__ operator float() const { return __unpoint::Format::widen(__x); } \
    __host__ __device__ operator float() const volatile { return __unpoint::Format::widen(__x); } \
    __host__ __device__ constexpr operator H##_raw() const { return {__x}; } \
    unsigned short __x; \
  }; \
  struct __align__(4) H2 { \
    H2() = default; \
    __host__ __device__ constexpr H2(H low, H high) : x(low), y(high) {} \
    __host__ __device__ constexpr H2(H2##_raw raw) : x(H##_raw{raw.x}), y(H##_raw{raw.y}) {} \
    H x, y; \
  };

#define __UNPOINT_SHORT_BINARY(H, H2, name, result) \
  __UNPOINT_BOTH H __h##name(H x, H y) { const float a = x, b = y; return result; } \
  __UNPOINT_BOTH H2 __h##name##2(H2 x, H2 y) { return {__h##name(x.x, y.x), __h##name(x.y, y.y)}; }
#define __UNPOINT_SHORT_OPERATOR(H, H2, name, op) __UNPOINT_SHORT_BINARY(H, H2, name, a op b) \
  __UNPOINT_BOTH H operator op(H x, H y) { return __h##name(x, y); } \
  __UNPOINT_BOTH H2 operator op(H2 x, H2 y) { return __h##name##2(x, y); } \
  __UNPOINT_BOTH H &operator op##=(H &x, H y) { return x = x op y; } \
  __UNPOINT_BOTH H2 &operator op##=(H2 &x, H2 y) { return x = x op y; }
#define __UNPOINT_SHORT_TEST(H, H2, name, result) \
  __UNPOINT_BOTH bool __h##name(H x, H y) { const float a = x, b = y; return result; } \
  __UNPOINT_BOTH H2 __h##name##2(H2 x, H2 y) { return {(float)__h##name(x.x, y.x), (float)__h##name(x.y, y.y)}; } \
  __UNPOINT_BOTH bool __hb##name##2(H2 x, H2 y) { return __h##name(x.x, y.x) && __h##name(x.y, y.y); }
#define __UNPOINT_SHORT_MATHS(H, H2, name) \
  __UNPOINT_BOTH H h##name(H x) { return __builtin_##name##f(x); } __UNPOINT_BOTH H2 h2##name(H2 x) { return {h##name(x.x), h##name(x.y)}; }

// `name` is how the functions spell the type: `half`, or `bfloat16`.
#define __UNPOINT_SHORT_FUNCTIONS(H, H2, name) \
  __UNPOINT_BOTH H __float2##name(float x) { return x; } __UNPOINT_BOTH H __float2##name##_rn(float x) { return x; } \
  __UNPOINT_BOTH H __double2##name(double x) { return x; } __UNPOINT_BOTH float __##name##2float(H x) { return x; } \
  __UNPOINT_BOTH H __int2##name##_rn(int x) { return x; } __UNPOINT_BOTH H __uint2##name##_rn(unsigned x) { return x; } \
  __UNPOINT_BOTH H __short2##name##_rn(short x) { return x; } __UNPOINT_BOTH H __ushort2##name##_rn(unsigned short x) { return x; } \
  __UNPOINT_BOTH H __ushort_as_##name(unsigned short bits) { return H##_raw{bits}; } \
  __UNPOINT_BOTH H __short_as_##name(short bits) { return __ushort_as_##name(bits); } \
  __UNPOINT_BOTH unsigned short __##name##_as_ushort(H x) { return x.__x; } __UNPOINT_BOTH short __##name##_as_short(H x) { return x.__x; } \
  __UNPOINT_BOTH H2 make_##name##2(H low, H high) { return {low, high}; } __UNPOINT_BOTH H2 __halves2##name##2(H low, H high) { return {low, high}; } \
  __UNPOINT_BOTH H2 __##name##2##name##2(H x) { return {x, x}; } __UNPOINT_BOTH H2 __float2##name##2_rn(float x) { return {x, x}; } \
  __UNPOINT_BOTH H2 __floats2##name##2_rn(float low, float high) { return {low, high}; } \
  __UNPOINT_BOTH H2 __float22##name##2_rn(float2 x) { return {x.x, x.y}; } __UNPOINT_BOTH float2 __##name##22float2(H2 x) { return {x.x, x.y}; } \
  __UNPOINT_BOTH H __low2##name(H2 x) { return x.x; } __UNPOINT_BOTH H __high2##name(H2 x) { return x.y; } \
  __UNPOINT_BOTH H2 __low2##name##2(H2 x) { return {x.x, x.x}; } __UNPOINT_BOTH H2 __high2##name##2(H2 x) { return {x.y, x.y}; } \
  __UNPOINT_BOTH H2 __lows2##name##2(H2 a, H2 b) { return {a.x, b.x}; } __UNPOINT_BOTH H2 __highs2##name##2(H2 a, H2 b) { return {a.y, b.y}; } \
  __UNPOINT_BOTH float __low2float(H2 x) { return x.x; } __UNPOINT_BOTH float __high2float(H2 x) { return x.y; } \
  __UNPOINT_BOTH H2 __lowhigh2highlow(H2 x) { return {x.y, x.x}; } \
  __UNPOINT_SHORT_OPERATOR(H, H2, add, +) __UNPOINT_SHORT_OPERATOR(H, H2, sub, -) \
  __UNPOINT_SHORT_OPERATOR(H, H2, mul, *) __UNPOINT_SHORT_OPERATOR(H, H2, div, /) \
  __UNPOINT_SHORT_BINARY(H, H2, min, __builtin_fminf(a, b)) __UNPOINT_SHORT_BINARY(H, H2, max, __builtin_fmaxf(a, b)) \
  __UNPOINT_BOTH H2 __h2div(H2 x, H2 y) { return x / y; } \
  __UNPOINT_BOTH H __hfma(H a, H b, H c) { return (double)(float)a * (float)b + (float)c; } \
  __UNPOINT_BOTH H2 __hfma2(H2 a, H2 b, H2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; } \
  __UNPOINT_BOTH H __hneg(H x) { return __ushort_as_##name(x.__x ^ 0x8000); } __UNPOINT_BOTH H2 __hneg2(H2 x) { return {__hneg(x.x), __hneg(x.y)}; } \
  __UNPOINT_BOTH H __habs(H x) { return __ushort_as_##name(x.__x & 0x7fff); } __UNPOINT_BOTH H2 __habs2(H2 x) { return {__habs(x.x), __habs(x.y)}; } \
  __UNPOINT_BOTH H operator-(H x) { return __hneg(x); } __UNPOINT_BOTH H2 operator-(H2 x) { return __hneg2(x); } \
  __UNPOINT_SHORT_TEST(H, H2, eq, a == b) __UNPOINT_SHORT_TEST(H, H2, ne, a < b || a > b) __UNPOINT_SHORT_TEST(H, H2, neu, a != b) \
  __UNPOINT_SHORT_TEST(H, H2, lt, a < b) __UNPOINT_SHORT_TEST(H, H2, le, a <= b) \
  __UNPOINT_SHORT_TEST(H, H2, gt, a > b) __UNPOINT_SHORT_TEST(H, H2, ge, a >= b) \
  __UNPOINT_BOTH bool __hisnan(H x) { return __builtin_isnan((float)x); } __UNPOINT_BOTH int __hisinf(H x) { return __builtin_isinf_sign((float)x); } \
  __UNPOINT_SHORT_MATHS(H, H2, sqrt) __UNPOINT_SHORT_MATHS(H, H2, exp) __UNPOINT_SHORT_MATHS(H, H2, exp2) __UNPOINT_SHORT_MATHS(H, H2, log) \
  __UNPOINT_SHORT_MATHS(H, H2, log2) __UNPOINT_SHORT_MATHS(H, H2, log10) __UNPOINT_SHORT_MATHS(H, H2, sin) __UNPOINT_SHORT_MATHS(H, H2, cos) \
  __UNPOINT_SHORT_MATHS(H, H2, floor) __UNPOINT_SHORT_MATHS(H, H2, ceil) __UNPOINT_SHORT_MATHS(H, H2, trunc) __UNPOINT_SHORT_MATHS(H, H2, rint) \
  __UNPOINT_SHORT_MATHS(H, H2, tanh) __UNPOINT_BOTH H htanh_approx(H x) { return htanh(x); } __UNPOINT_BOTH H2 h2tanh_approx(H2 x) { return h2tanh(x); } \
  __UNPOINT_BOTH H hrcp(H x) { return 1 / (float)x; } __UNPOINT_BOTH H2 h2rcp(H2 x) { return {hrcp(x.x), hrcp(x.y)}; } \
  __UNPOINT_BOTH H hrsqrt(H x) { return 1 / __builtin_sqrtf(x); } __UNPOINT_BOTH H2 h2rsqrt(H2 x) { return {hrsqrt(x.x), hrsqrt(x.y)}; } \
  __UNPOINT_SHORT_ON_DEVICE(H, H2, name)

#ifdef __CUDACC__
#define __UNPOINT_SHORT_TO_INTEGER(mode, H, name) \
  __UNPOINT_DEVICE int __##name##2int_##mode(H x) { return __float2int_##mode(x); } \
  __UNPOINT_DEVICE unsigned __##name##2uint_##mode(H x) { return __float2uint_##mode(x); }
#define __UNPOINT_SHORT_ATOMIC(T, Bits) \
  __UNPOINT_DEVICE T atomicAdd(T *address, T value) { \
    return __builtin_bit_cast(T, __unpoint::update((Bits *)address, [=](Bits old) { return __builtin_bit_cast(Bits, __builtin_bit_cast(T, old) + value); })); }
#define __UNPOINT_SHORT_ON_DEVICE(H, H2, name) __UNPOINT_MODES(__UNPOINT_SHORT_TO_INTEGER, H, name) \
  __UNPOINT_SHUFFLES(H) __UNPOINT_SHUFFLES(H2) __UNPOINT_SHORT_ATOMIC(H, unsigned short) __UNPOINT_SHORT_ATOMIC(H2, unsigned)
#else
#define __UNPOINT_SHORT_ON_DEVICE(H, H2, name)
#endif
// clang-format on
