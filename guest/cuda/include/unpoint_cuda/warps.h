// The lanes that a mask names must reach the same call together, and are then the active lanes of a subgroup of 32.
#pragma once

#include <unpoint_cuda/threads.h>

/// A lane of these that is not active must return before it comes to another such call, or it traps there.
extern "C" __device__ void unpoint_subgroup_expect(uint32_t lanes);

namespace __unpoint {

__UNPOINT_DEVICE unsigned lane() { return unpoint_subgroup_lane(); }

__UNPOINT_DEVICE unsigned ballot(bool condition) {
  uint32_t words[4];
  unpoint_subgroup_ballot(condition, words);
  return words[0];
}

/// The value of any type that another lane has.
template <class T> __UNPOINT_DEVICE T valueOfLane(T value, unsigned source) {
  uint32_t words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
#pragma unroll
  for (uint32_t &word : words) word = unpoint_subgroup_shuffle_u32(word, source, 0);
  __builtin_memcpy((void *)&value, words, sizeof(T));
  return value;
}
__UNPOINT_DEVICE float valueOfLane(float value, unsigned source) {
  return unpoint_subgroup_shuffle_f32(value, source, 0);
}
__UNPOINT_DEVICE double valueOfLane(double value, unsigned source) {
  return unpoint_subgroup_shuffle_f64(value, source, 0);
}

/// Combines the values of the lanes of a mask, in their order. Lanes that are active together may give different masks.
template <class T, class Combine> __device__ T fold(unsigned mask, T value, Combine combine) {
  mask &= ballot(true);
  const unsigned first = __builtin_ctz(mask);
  T total = valueOfLane(value, first);
  for (unsigned source = 1; source < 32; source++) {
    const T next = valueOfLane(value, source);
    if (source > first && mask >> source & 1) total = combine(total, next);
  }
  return total;
}

} // namespace __unpoint

__UNPOINT_DEVICE void __syncwarp(unsigned mask = ~0U) { unpoint_subgroup_expect(mask), unpoint_subgroup_barrier(); }
__UNPOINT_DEVICE unsigned __activemask() { return __unpoint::ballot(true); }
__UNPOINT_DEVICE unsigned __ballot_sync(unsigned mask, int condition) {
  unpoint_subgroup_expect(mask);
  return __unpoint::ballot(condition) & mask;
}
__UNPOINT_DEVICE int __any_sync(unsigned mask, int condition) { return __ballot_sync(mask, condition) != 0; }
__UNPOINT_DEVICE int __all_sync(unsigned mask, int condition) { return !__any_sync(mask, !condition); }
__UNPOINT_DEVICE int __uni_sync(unsigned mask, int condition) {
  return __all_sync(mask, condition) | __all_sync(mask, !condition);
}
__UNPOINT_DEVICE unsigned __ballot(int condition) { return __unpoint::ballot(condition); }
__UNPOINT_DEVICE int __any(int condition) { return __ballot(condition) != 0; }
__UNPOINT_DEVICE int __all(int condition) { return !__any(!condition); }

// `source` says which lane is read, from this one (`own`) and the first of its `width` lanes.
#define __UNPOINT_SHUFFLE(name, T, source)                                                                             \
  __UNPOINT_DEVICE T name(T value, unsigned given, int width = 32) {                                                   \
    const unsigned own = __unpoint::lane(), first = own & -width;                                                      \
    given &= 31;                                                                                                       \
    return __unpoint::valueOfLane(value, source);                                                                      \
  }                                                                                                                    \
  __UNPOINT_DEVICE T name##_sync(unsigned mask, T value, unsigned given, int width = 32) {                             \
    unpoint_subgroup_expect(mask);                                                                                     \
    return name(value, given, width);                                                                                  \
  }
#define __UNPOINT_SHUFFLES(T)                                                                                          \
  __UNPOINT_SHUFFLE(__shfl, T, first | (given & (width - 1)))                                                          \
  __UNPOINT_SHUFFLE(__shfl_up, T, own >= first + given ? own - given : own)                                            \
  __UNPOINT_SHUFFLE(__shfl_down, T, own + given < first + width ? own + given : own)                                   \
  __UNPOINT_SHUFFLE(__shfl_xor, T, (own ^ given) < first + width ? own ^ given : own)

#define __UNPOINT_WARP_FUNCTIONS(T)                                                                                    \
  __UNPOINT_SHUFFLES(T)                                                                                                \
  __device__ inline unsigned __match_any_sync(unsigned mask, T value) {                                                \
    unsigned found = 0;                                                                                                \
    for (unsigned source = 0; source < 32; source++)                                                                   \
      found |= (unsigned)__unpoint::haveSameBits(value, __unpoint::valueOfLane(value, source)) << source;              \
    return found & __ballot_sync(mask, true);                                                                          \
  }                                                                                                                    \
  __device__ inline unsigned __match_all_sync(unsigned mask, T value, int *agree) {                                    \
    const T first = __unpoint::valueOfLane(value, __builtin_ctz(__ballot_sync(mask, true)));                           \
    return (*agree = __all_sync(mask, __unpoint::haveSameBits(value, first))) ? mask : 0;                              \
  }

namespace __unpoint {
template <class T> __UNPOINT_DEVICE bool haveSameBits(T a, T b) {
  uint64_t bitsOfA = 0, bitsOfB = 0;
  __builtin_memcpy(&bitsOfA, &a, sizeof a);
  __builtin_memcpy(&bitsOfB, &b, sizeof b);
  return bitsOfA == bitsOfB;
}
} // namespace __unpoint

__UNPOINT_WARP_FUNCTIONS(int)
__UNPOINT_WARP_FUNCTIONS(unsigned)
__UNPOINT_WARP_FUNCTIONS(long)
__UNPOINT_WARP_FUNCTIONS(unsigned long)
__UNPOINT_WARP_FUNCTIONS(long long)
__UNPOINT_WARP_FUNCTIONS(unsigned long long)
__UNPOINT_WARP_FUNCTIONS(float)
__UNPOINT_WARP_FUNCTIONS(double)

#define __UNPOINT_REDUCE(name, T, operation, combined)                                                                 \
  __UNPOINT_DEVICE T __reduce_##name##_sync(unsigned mask, T value) {                                                  \
    unpoint_subgroup_expect(mask);                                                                                     \
    return mask == ~0U ? unpoint_subgroup_##operation(value, UNPOINT_REDUCE, 0)                                        \
                       : __unpoint::fold(mask, value, [](T a, T b) -> T { return combined; });                         \
  }
__UNPOINT_REDUCE(add, int, add_i32, (unsigned)a + b)
__UNPOINT_REDUCE(min, int, min_i32, a < b ? a : b)
__UNPOINT_REDUCE(max, int, max_i32, a < b ? b : a)
__UNPOINT_REDUCE(add, unsigned, add_u32, a + b)
__UNPOINT_REDUCE(min, unsigned, min_u32, a < b ? a : b)
__UNPOINT_REDUCE(max, unsigned, max_u32, a < b ? b : a)
__UNPOINT_REDUCE(and, unsigned, bitwise_and_u32, (a & b))
__UNPOINT_REDUCE(or, unsigned, bitwise_or_u32, a | b)
__UNPOINT_REDUCE(xor, unsigned, bitwise_xor_u32, a ^ b)
