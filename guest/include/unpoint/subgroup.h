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
  X(name, i16, int16_t) X(name, i32, int32_t) X(name, i64, int64_t) X(name, u8, uint8_t) X(name, u16, uint16_t)        \
      X(name, u32, uint32_t) X(name, u64, uint64_t)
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

#endif
