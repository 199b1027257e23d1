// Operations on integers and on bits, and loads that name a cache.
#pragma once

#include <vector_types.h>

// clang-format off
__UNPOINT_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__UNPOINT_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__UNPOINT_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__UNPOINT_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__UNPOINT_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__UNPOINT_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__UNPOINT_DEVICE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
__UNPOINT_DEVICE int __double2loint(double x) { return __double_as_longlong(x); }
__UNPOINT_DEVICE double __hiloint2double(int high, int low) { return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low); }

__UNPOINT_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__UNPOINT_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__UNPOINT_DEVICE int __clz(int x) { return __builtin_clzg((unsigned)x, 32); }
__UNPOINT_DEVICE int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
__UNPOINT_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
__UNPOINT_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
__UNPOINT_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__UNPOINT_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
__UNPOINT_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) { return __builtin_elementwise_fshl(high, low, by); }
__UNPOINT_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) { return __builtin_elementwise_fshr(high, low, by); }
__UNPOINT_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned by) { return by < 32 ? __funnelshift_l(low, high, by) : low; }
__UNPOINT_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned by) { return by < 32 ? __funnelshift_r(low, high, by) : high; }

__UNPOINT_DEVICE int __mul24(int a, int b) { return (unsigned)((int)((unsigned)a << 8) >> 8) * ((int)((unsigned)b << 8) >> 8); }
__UNPOINT_DEVICE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
__UNPOINT_DEVICE int __mulhi(int a, int b) { return (long long)a * b >> 32; }
__UNPOINT_DEVICE unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
__UNPOINT_DEVICE long long __mul64hi(long long a, long long b) { return (__int128)a * b >> 64; }
__UNPOINT_DEVICE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return (unsigned __int128)a * b >> 64; }
__UNPOINT_DEVICE int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
__UNPOINT_DEVICE int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
__UNPOINT_DEVICE unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
__UNPOINT_DEVICE unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }
__UNPOINT_DEVICE unsigned __sad(int a, int b, unsigned sum) { return sum + (a < b ? (unsigned)b - a : (unsigned)a - b); }
__UNPOINT_DEVICE unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (a < b ? b - a : a - b); }

namespace __unpoint {

/// Applies `f` to each pair of the lanes of two words, and packs the results.
template <class Lane, class F> __UNPOINT_DEVICE unsigned eachLane(unsigned a, unsigned b, F f) {
  unsigned packed = 0;
#pragma unroll
  for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(Lane))
    packed |= (f(Lane(a >> shift), Lane(b >> shift)) & ((1U << 8 * sizeof(Lane)) - 1)) << shift;
  return packed;
}

template <class Lane, class F> __UNPOINT_DEVICE unsigned sumOfLanes(unsigned a, unsigned b, F f) {
  unsigned sum = 0;
#pragma unroll
  for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(Lane)) sum += f(Lane(a >> shift), Lane(b >> shift));
  return sum;
}

template <class Lane> __UNPOINT_DEVICE int saturate(int x) {
  const int span = 1 << 8 * sizeof(Lane), least = Lane(-1) < 0 ? -span / 2 : 0;
  return x < least ? least : x >= least + span ? least + span - 1 : x;
}

} // namespace __unpoint

#define __UNPOINT_PACKED(name, T, how, result) \
  __UNPOINT_DEVICE unsigned name(unsigned x, unsigned y) { typedef T Lane; return __unpoint::how<Lane>(x, y, [](int a, int b) { return result; }); }
#define __UNPOINT_UNSIGNED(name, how, result) \
  __UNPOINT_PACKED(name##4, unsigned char, how, result) __UNPOINT_PACKED(name##2, unsigned short, how, result)
#define __UNPOINT_BOTH_SIGNS(name, how, result) __UNPOINT_UNSIGNED(name##u, how, result) \
  __UNPOINT_PACKED(name##s4, signed char, how, result) __UNPOINT_PACKED(name##s2, short, how, result)
__UNPOINT_UNSIGNED(__vadd, eachLane, a + b) __UNPOINT_UNSIGNED(__vsub, eachLane, a - b)
__UNPOINT_UNSIGNED(__vcmpeq, eachLane, -(a == b)) __UNPOINT_UNSIGNED(__vcmpne, eachLane, -(a != b))
__UNPOINT_BOTH_SIGNS(__vcmplt, eachLane, -(a < b)) __UNPOINT_BOTH_SIGNS(__vcmple, eachLane, -(a <= b))
__UNPOINT_BOTH_SIGNS(__vcmpgt, eachLane, -(a > b)) __UNPOINT_BOTH_SIGNS(__vcmpge, eachLane, -(a >= b))
__UNPOINT_BOTH_SIGNS(__vmin, eachLane, a < b ? a : b) __UNPOINT_BOTH_SIGNS(__vmax, eachLane, a < b ? b : a)
__UNPOINT_BOTH_SIGNS(__vabsdiff, eachLane, __builtin_abs(a - b)) __UNPOINT_BOTH_SIGNS(__vsad, sumOfLanes, __builtin_abs(a - b))
#define __UNPOINT_SATURATING(name, result) __UNPOINT_UNSIGNED(name##us, eachLane, __unpoint::saturate<Lane>(result)) \
  __UNPOINT_PACKED(name##ss4, signed char, eachLane, __unpoint::saturate<Lane>(result)) \
  __UNPOINT_PACKED(name##ss2, short, eachLane, __unpoint::saturate<Lane>(result))
__UNPOINT_SATURATING(__vadd, a + b) __UNPOINT_SATURATING(__vsub, a - b)

__UNPOINT_DEVICE int __dp4a(int x, int y, int sum) { return __unpoint::sumOfLanes<signed char>(x, y, [](int a, int b) { return a * b; }) + sum; }
__UNPOINT_DEVICE unsigned __dp4a(unsigned x, unsigned y, unsigned sum) {
  return __unpoint::sumOfLanes<unsigned char>(x, y, [](int a, int b) { return a * b; }) + sum;
}
__UNPOINT_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned choices) {
  unsigned result = 0;
#pragma unroll
  for (unsigned at = 0; at < 4; at++, choices >>= 4) result |= ((choices & 4 ? high : low) >> 8 * (choices & 3) & 255) << 8 * at;
  return result;
}

extern "C" __device__ unsigned unpoint_storage_kind(const void *) __attribute__((const, nothrow));
__UNPOINT_DEVICE unsigned __isLocal(const void *pointer) { return unpoint_storage_kind(pointer) == 0; }
__UNPOINT_DEVICE unsigned __isShared(const void *pointer) { return unpoint_storage_kind(pointer) == 1; }
__UNPOINT_DEVICE unsigned __isGlobal(const void *pointer) { return unpoint_storage_kind(pointer) == 2; }
__UNPOINT_DEVICE size_t __cvta_generic_to_global(const void *pointer) { return (size_t)pointer; }
__UNPOINT_DEVICE void *__cvta_global_to_generic(size_t address) { return (void *)address; }
__device__ size_t __cvta_generic_to_shared(const void *) __UNPOINT_LACKS_IF_REACHED("addresses of 32 bits in shared memory, which libraries use from sm_80 on; try -arch=sm_70");

template <class T> __UNPOINT_DEVICE T __ldg(const T *from) { return *from; }
template <class T> __UNPOINT_DEVICE T __ldca(const T *from) { return *from; }
template <class T> __UNPOINT_DEVICE T __ldcs(const T *from) { return *from; }
template <class T> __UNPOINT_DEVICE T __ldlu(const T *from) { return *from; }
template <class T> __UNPOINT_DEVICE T __ldcv(const T *from) { T value; __atomic_load(const_cast<T *>(from), &value, __ATOMIC_RELAXED); return value; }
template <class T> __UNPOINT_DEVICE T __ldcg(const T *from) { return __ldcv(from); }
template <class T> __UNPOINT_DEVICE void __stwb(T *to, __remove_cv(T) value) { *to = value; }
template <class T> __UNPOINT_DEVICE void __stcs(T *to, __remove_cv(T) value) { *to = value; }
template <class T> __UNPOINT_DEVICE void __stwt(T *to, __remove_cv(T) value) { __atomic_store(to, &value, __ATOMIC_RELAXED); }
template <class T> __UNPOINT_DEVICE void __stcg(T *to, __remove_cv(T) value) { __stwt(to, value); }
// clang-format on
