// Operations among the invocations of a subgroup, its lanes. <unpoint/gpu.h> includes this header.
//
// Only the active lanes take part: those that reach the call together. What is read from any other is unspecified.
#ifndef UNPOINT_SUBGROUP_H
#define UNPOINT_SUBGROUP_H

#include <stdint.h>

/// Which lanes a lane's result combines: all, those up to itself, or those below it.
enum { UNPOINT_REDUCE, UNPOINT_INCLUSIVE, UNPOINT_EXCLUSIVE };

// Each applies `X(name, suffix, type)` to a family of types.
#define UNPOINT_INTEGER_TYPES(X, name)                                                                                 \
  X(name, i8, int8_t)                                                                                                  \
  X(name, i16, int16_t)                                                                                                \
  X(name, i32, int32_t)                                                                                                \
  X(name, i64, int64_t) X(name, u8, uint8_t) X(name, u16, uint16_t) X(name, u32, uint32_t) X(name, u64, uint64_t)
#define UNPOINT_NUMBER_TYPES(X, name) UNPOINT_INTEGER_TYPES(X, name) X(name, f32, float) X(name, f64, double)

#ifdef __cplusplus
extern "C" {
#endif

uint32_t unpoint_subgroup_size(void);  ///< lanes in a full subgroup
uint32_t unpoint_subgroup_lane(void);  ///< of this invocation, in its subgroup
uint32_t unpoint_subgroup_id(void);    ///< of this subgroup, in its workgroup
uint32_t unpoint_subgroup_count(void); ///< subgroups in the workgroup

// Truth is any value but 0 going in, and 1 coming out.
uint32_t unpoint_subgroup_elect(void); ///< true in the lowest active lane alone
uint32_t unpoint_subgroup_all(uint32_t condition);
uint32_t unpoint_subgroup_any(uint32_t condition);
/// Sets bit `n % 32` of word `n / 32` if lane `n` is active and its condition holds, and clears the other bits.
void unpoint_subgroup_ballot(uint32_t condition, uint32_t words[4]);

/// Waits for the active lanes, whose writes to workgroup memory and buffers are then visible.
void unpoint_subgroup_barrier(void);

// These have a symbol for each type, such as `unpoint_subgroup_add_f32`. `cluster` is 0 for the whole subgroup, or a
// power of two that cuts it into parts of that many lanes, each of which acts as a subgroup. All lanes pass the same
// `span` and `cluster`.
#define UNPOINT_DECLARE_FIRST(name, suffix, T) T unpoint_subgroup_##name##_##suffix(T value);
#define UNPOINT_DECLARE_SHUFFLE(name, suffix, T)                                                                       \
  T unpoint_subgroup_##name##_##suffix(T value, uint32_t lane, uint32_t cluster);
#define UNPOINT_DECLARE_COMBINE(name, suffix, T)                                                                       \
  T unpoint_subgroup_##name##_##suffix(T value, uint32_t span, uint32_t cluster);

UNPOINT_NUMBER_TYPES(UNPOINT_DECLARE_FIRST, first)     // the value of the lowest active lane
UNPOINT_NUMBER_TYPES(UNPOINT_DECLARE_SHUFFLE, shuffle) // the value of `lane`, modulo the cluster's size
UNPOINT_NUMBER_TYPES(UNPOINT_DECLARE_COMBINE, add)
UNPOINT_NUMBER_TYPES(UNPOINT_DECLARE_COMBINE, mul)
UNPOINT_NUMBER_TYPES(UNPOINT_DECLARE_COMBINE, min)
UNPOINT_NUMBER_TYPES(UNPOINT_DECLARE_COMBINE, max)
UNPOINT_INTEGER_TYPES(UNPOINT_DECLARE_COMBINE, bitwise_and)
UNPOINT_INTEGER_TYPES(UNPOINT_DECLARE_COMBINE, bitwise_or)
UNPOINT_INTEGER_TYPES(UNPOINT_DECLARE_COMBINE, bitwise_xor)

#ifdef __cplusplus
}
#endif

// The rest serves any arithmetic type, and gives a result of that type.

/// The value of lane `lane`, which may differ from lane to lane.
#define unpoint_subgroup_shuffle(value, lane) UNPOINT_TYPED(UNPOINT_C_NUMBERS, shuffle, value, lane, 0)
#define unpoint_subgroup_broadcast(value, lane) unpoint_subgroup_shuffle(value, lane)
#define unpoint_subgroup_shuffle_xor(value, mask) unpoint_subgroup_shuffle(value, unpoint_subgroup_lane() ^ (mask))
/// The value of the lane `delta` below or above this one. A lane that has none there keeps its own.
#define unpoint_subgroup_shuffle_up(value, delta) unpoint_subgroup_shuffle(value, unpoint_lane_below(delta))
#define unpoint_subgroup_shuffle_down(value, delta) unpoint_subgroup_shuffle(value, unpoint_lane_above(delta))
#define unpoint_subgroup_first(value) UNPOINT_TYPED(UNPOINT_C_NUMBERS, first, value)

// `operation` is add, mul, min, max, bitwise_and, bitwise_or or bitwise_xor.
#define unpoint_subgroup_reduce(operation, value) unpoint_subgroup_combine(operation, value, UNPOINT_REDUCE, 0)
#define unpoint_subgroup_inclusive(operation, value) unpoint_subgroup_combine(operation, value, UNPOINT_INCLUSIVE, 0)
#define unpoint_subgroup_exclusive(operation, value) unpoint_subgroup_combine(operation, value, UNPOINT_EXCLUSIVE, 0)
#define unpoint_subgroup_combine(operation, value, span, cluster)                                                      \
  UNPOINT_TYPED(UNPOINT_TAKES_##operation, operation, value, span, cluster)

static inline uint32_t unpoint_lane_below(uint32_t delta) {
  const uint32_t lane = unpoint_subgroup_lane();
  return delta <= lane ? lane - delta : lane;
}

static inline uint32_t unpoint_lane_above(uint32_t delta) {
  const uint32_t lane = unpoint_subgroup_lane();
  return delta < unpoint_subgroup_size() - lane ? lane + delta : lane;
}

// How a type finds its symbol.

#define UNPOINT_TAKES_add UNPOINT_C_NUMBERS
#define UNPOINT_TAKES_mul UNPOINT_C_NUMBERS
#define UNPOINT_TAKES_min UNPOINT_C_NUMBERS
#define UNPOINT_TAKES_max UNPOINT_C_NUMBERS
#define UNPOINT_TAKES_bitwise_and UNPOINT_C_INTEGERS
#define UNPOINT_TAKES_bitwise_or UNPOINT_C_INTEGERS
#define UNPOINT_TAKES_bitwise_xor UNPOINT_C_INTEGERS

#ifdef __CHAR_UNSIGNED__
#define UNPOINT_C_CHAR(X, name) X(name, u8, char)
#else
#define UNPOINT_C_CHAR(X, name) X(name, i8, char)
#endif
#ifdef __FLT16_MAX__
#define UNPOINT_C_HALF(X, name) X(name, f32, _Float16)
#else
#define UNPOINT_C_HALF(X, name)
#endif
// clang-format off
#define UNPOINT_C_INTEGERS(X, name)                                                                                    \
  X(name, u8, UNPOINT_C_BOOL) UNPOINT_C_CHAR(X, name)                                                                  \
  X(name, i8, signed char) X(name, i16, short) X(name, i32, int) X(name, i64, long) X(name, i64, long long)            \
  X(name, u8, unsigned char) X(name, u16, unsigned short) X(name, u32, unsigned) X(name, u64, unsigned long)           \
  X(name, u64, unsigned long long)
#define UNPOINT_C_NUMBERS(X, name)                                                                                     \
  UNPOINT_C_INTEGERS(X, name) UNPOINT_C_HALF(X, name) X(name, f32, float) X(name, f64, double)
// clang-format on

#ifdef __cplusplus
#define UNPOINT_C_BOOL bool
#else
#define UNPOINT_C_BOOL _Bool
#endif

// Clang has `_Generic` in C++ too, and reads it in far less time than these overloads.
#if defined(__cplusplus) && !defined(__clang__)
#define UNPOINT_OVERLOAD(name, suffix, T)                                                                              \
  template <class... Rest> inline T unpoint_typed_##name(T value, Rest... rest) {                                      \
    return static_cast<T>(unpoint_subgroup_##name##_##suffix(value, rest...));                                         \
  }
extern "C++" {
UNPOINT_C_NUMBERS(UNPOINT_OVERLOAD, first)
UNPOINT_C_NUMBERS(UNPOINT_OVERLOAD, shuffle)
UNPOINT_C_NUMBERS(UNPOINT_OVERLOAD, add)
UNPOINT_C_NUMBERS(UNPOINT_OVERLOAD, mul)
UNPOINT_C_NUMBERS(UNPOINT_OVERLOAD, min)
UNPOINT_C_NUMBERS(UNPOINT_OVERLOAD, max)
UNPOINT_C_INTEGERS(UNPOINT_OVERLOAD, bitwise_and)
UNPOINT_C_INTEGERS(UNPOINT_OVERLOAD, bitwise_or)
UNPOINT_C_INTEGERS(UNPOINT_OVERLOAD, bitwise_xor)
}
#define UNPOINT_TYPED(types, name, ...) unpoint_typed_##name(__VA_ARGS__)
#else
// NOLINTNEXTLINE(bugprone-macro-parentheses): T is a type
#define UNPOINT_ASSOCIATE(name, suffix, T) , T : unpoint_subgroup_##name##_##suffix
#define UNPOINT_FIRST_OF(first, ...) (first)
#define UNPOINT_TYPED(types, name, ...)                                                                                \
  (__extension__(__typeof__(UNPOINT_FIRST_OF(__VA_ARGS__, 0))) _Generic(UNPOINT_FIRST_OF(__VA_ARGS__, 0) types(        \
      UNPOINT_ASSOCIATE, name))(__VA_ARGS__))
#endif

#endif
