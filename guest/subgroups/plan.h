// How one entry point's subgroups lie on the device. src/lower/subgroups/link_subgroups.cpp defines what is declared
// here, so each test of it folds away.
#pragma once

#include <unpoint/gpu.h>

#define INLINE [[gnu::always_inline]] inline

namespace plan {

/// The lanes of the kernel's subgroup and of the device's. Both are 0 if they are equal but not known. With 1 for the
/// device's, none of its subgroup operations may be used.
extern const uint32_t lanes __asm__("unpoint.plan.lanes");
extern const uint32_t deviceLanes __asm__("unpoint.plan.device_lanes");
/// Whether the device numbers and counts the kernel's subgroups. If not, the local index does.
extern const uint32_t deviceCounts __asm__("unpoint.plan.device_counts");
/// Whether the device multiplies matrices of floats as Metal's lanes hold them; or else, matrices of halves.
extern const uint32_t multipliesFloats __asm__("unpoint.plan.multiplies_floats");
extern const uint32_t multipliesHalves __asm__("unpoint.plan.multiplies_halves");
/// True only if the float is known to be a half. src/lower/subgroups/half_products.h answers, after optimization.
[[gnu::const]] bool isHalf(float) noexcept __asm__("unpoint.plan.is_half");
/// src/lower/subgroups/expected_lanes.h makes a trap of this, or drops it with the call that gave its argument.
void trapIfMissed(bool) noexcept __asm__("unpoint.plan.trap_if_missed");

INLINE bool isNative() { return lanes == deviceLanes; }
INLINE bool usesMemory() { return lanes > deviceLanes; }

} // namespace plan

/// A bit for each lane of the device's subgroup, or of the kernel's.
struct Ballot {
  uint32_t first, second, third, fourth;
};

/// A lane's two elements of a matrix.
struct Elements {
  float left, right;
};

// The operations of src/core/operations.def.
namespace op {

#define OPERATION(name) __asm__("unpoint.subgroup_" #name)
uint32_t size(uint32_t component = 0) OPERATION(size);
uint32_t lane(uint32_t component = 0) OPERATION(lane);
uint32_t id(uint32_t component = 0) OPERATION(id);
uint32_t count(uint32_t component = 0) OPERATION(count);
bool elect() OPERATION(elect);
Ballot ballot(bool) OPERATION(ballot);
bool all(bool) OPERATION(all);
bool any(bool) OPERATION(any);
uint32_t first(uint32_t) OPERATION(first);
uint32_t shuffle(uint32_t value, uint32_t lane) OPERATION(shuffle);
uint32_t add(uint32_t) OPERATION(add);
float add(float) OPERATION(fadd);
uint32_t mul(uint32_t) OPERATION(mul);
float mul(float) OPERATION(fmul);
uint32_t min(uint32_t) OPERATION(umin);
int32_t min(int32_t) OPERATION(smin);
float min(float) OPERATION(fmin);
uint32_t max(uint32_t) OPERATION(umax);
int32_t max(int32_t) OPERATION(smax);
float max(float) OPERATION(fmax);
uint32_t bitwiseAnd(uint32_t) OPERATION(and);
uint32_t bitwiseOr(uint32_t) OPERATION(or);
uint32_t bitwiseXor(uint32_t) OPERATION(xor);
uint32_t prefixAdd(uint32_t) OPERATION(prefix_add);
float prefixAdd(float) OPERATION(prefix_fadd);
uint32_t prefixMul(uint32_t) OPERATION(prefix_mul);
float prefixMul(float) OPERATION(prefix_fmul);
Elements product(float a0, float a1, float b0, float b1, float c0, float c1) OPERATION(matrix_product);
Elements product(uint32_t a, uint32_t b, float c0, float c1) OPERATION(half_product);
/// Meets the kernel's subgroup, however wide: where the device cannot, it becomes a barrier of the workgroup.
void barrier() OPERATION(barrier);
#undef OPERATION

} // namespace op

/// The words of a number of 32 or 64 bits.
template <class T> struct Words {
  static constexpr uint32_t count = sizeof(T) / sizeof(uint32_t);
  uint32_t words[count];

  INLINE static Words of(T value) { return __builtin_bit_cast(Words, value); }
  INLINE T value() const { return __builtin_bit_cast(T, *this); }
};
