// The symbols of <unpoint/subgroup.h>. Each takes the device's way if the lanes that it concerns lie in one of the
// device's subgroups, and otherwise goes through workgroup memory.
#include "device.h"
#include "memory.h"

#define SYMBOL extern "C" [[gnu::always_inline]]

namespace {

/// The lanes that an operation concerns.
struct Cluster {
  uint32_t width; ///< 0 for the device's whole subgroup

  INLINE explicit Cluster(uint32_t asked = 0) {
    width = asked && (!plan::lanes || asked < plan::lanes) ? asked : plan::lanes;
    if (width == plan::deviceLanes && !isAlone()) width = 0;
  }

  INLINE bool isAlone() const { return width == 1; }
  INLINE bool needsMemory() const { return plan::usesMemory() && width > plan::deviceLanes; }
};

/// Calls `move` on a number's bits, so that all types of one size share its code.
template <class T, class Move> INLINE T asBits(T value, Move move) {
  if constexpr (sizeof(T) == sizeof(uint64_t))
    return __builtin_bit_cast(T, move(__builtin_bit_cast(uint64_t, value)));
  else if constexpr (isFloat<T>)
    return __builtin_bit_cast(T, move(__builtin_bit_cast(uint32_t, value)));
  else
    return static_cast<T>(move(static_cast<uint32_t>(value)));
}

template <class T> INLINE T first(T value) {
  const Cluster cluster;
  if (cluster.isAlone()) return value;
  return asBits(value, [&](auto bits) {
    return cluster.needsMemory() ? readFirstLane(bits, cluster.width) : device::first(bits, cluster.width);
  });
}

template <class T> INLINE T shuffle(T value, uint32_t source, Cluster cluster) {
  if (cluster.isAlone()) return value;
  return asBits(value, [&](auto bits) {
    return cluster.needsMemory() ? readLane(bits, source, cluster.width) : device::shuffle(bits, source, cluster.width);
  });
}

template <class Combiner, class T> INLINE T combine(T value, uint32_t span, Cluster cluster) {
  if (cluster.isAlone()) return span == UNPOINT_EXCLUSIVE ? Combiner::identity : value;
  return cluster.needsMemory() ? combineLanes<Combiner>(value, span, cluster.width)
                               : device::combine<Combiner>(value, span, cluster.width);
}

/// Integers are combined in at least 32 bits. Where the sign makes no difference they are unsigned, and so wrap.
template <template <class> class Combiner, class T> INLINE T arithmetic(T value, uint32_t span, Cluster cluster) {
  if constexpr (isFloat<T>)
    return combine<Combiner<T>>(value, span, cluster);
  else
    return asBits(value, [&](auto bits) { return combine<Combiner<decltype(bits)>>(bits, span, cluster); });
}

template <template <class> class Combiner, class T> INLINE T extreme(T value, uint32_t span, Cluster cluster) {
  using Wide = decltype(+value);
  const Wide result = combine<Combiner<Wide>>(Wide{value}, span, cluster);
  // The identity of a wider type does not fit.
  const bool mayBeIdentity = sizeof(T) < sizeof(Wide) && span == UNPOINT_EXCLUSIVE;
  return static_cast<T>(mayBeIdentity ? Combiner<Wide>::apply(result, Combiner<T>::identity) : result);
}

/// The votes of a subgroup that is not the device's own.
INLINE uint32_t votes(bool condition) {
  const Cluster cluster;
  if (cluster.isAlone()) return condition;
  return cluster.needsMemory() ? laneVotes(condition, cluster.width) : device::clusterBallot(condition, cluster.width);
}

INLINE bool isDevicesOwn() { return !Cluster().width; }

INLINE void clearForEachWarp(uint32_t *words) {
  const uint32_t self = unpoint_local_index();
  if (self % 32 == 0) __atomic_store_n(&words[self / 32], 0, __ATOMIC_RELAXED);
  op::barrier();
}

/// Like any constructor, it is dropped from a kernel that does not use its variable.
[[gnu::constructor(101)]] void clearLaneBits() {
  if (plan::usesMemory()) clearForEachWarp(memory::bits);
}

} // namespace

SYMBOL uint32_t unpoint_subgroup_size() { return plan::lanes ? plan::lanes : op::size(); }

SYMBOL uint32_t unpoint_subgroup_lane() {
  return isDevicesOwn() ? device::lane() : unpoint_local_index() % plan::lanes;
}

SYMBOL uint32_t unpoint_subgroup_id() {
  return plan::deviceCounts ? op::id() : unpoint_local_index() / unpoint_subgroup_size();
}

SYMBOL uint32_t unpoint_subgroup_count() {
  const uint32_t invocations = unpoint_group_size(0) * unpoint_group_size(1) * unpoint_group_size(2);
  return plan::deviceCounts && !plan::lanes ? op::count() : (invocations - 1) / unpoint_subgroup_size() + 1;
}

SYMBOL uint32_t unpoint_subgroup_elect() {
  return isDevicesOwn() ? op::elect() : static_cast<uint32_t>(__builtin_ctz(votes(true))) == unpoint_subgroup_lane();
}

SYMBOL uint32_t unpoint_subgroup_all(uint32_t condition) {
  return isDevicesOwn() ? op::all(condition) : !votes(!condition);
}

SYMBOL uint32_t unpoint_subgroup_any(uint32_t condition) {
  return isDevicesOwn() ? op::any(condition) : votes(condition) != 0;
}

SYMBOL void unpoint_subgroup_ballot(uint32_t condition, uint32_t words[4]) {
  const Ballot ballot = isDevicesOwn() ? device::ballot(condition) : Ballot{votes(condition), 0, 0, 0};
  words[0] = ballot.first;
  words[1] = ballot.second;
  words[2] = ballot.third;
  words[3] = ballot.fourth;
}

SYMBOL void unpoint_subgroup_barrier() {
  if (!Cluster().isAlone()) op::barrier();
}

extern "C" [[gnu::noinline]] inline void forget_missed_lanes() { clearForEachWarp(memory::missed); }

[[gnu::constructor(101)]] static void startWithNoneMissed() { forget_missed_lanes(); }

[[gnu::noinline]] inline bool wasMissed(uint32_t expected) {
  uint32_t active[4];
  unpoint_subgroup_ballot(true, active);
  uint32_t *missed = &memory::missed[unpoint_local_index() / 32];
  if (const uint32_t absent = expected & ~active[0]) __atomic_fetch_or(missed, absent, __ATOMIC_RELAXED);
  return __atomic_load_n(missed, __ATOMIC_RELAXED) >> unpoint_local_index() % 32 & 1;
}

SYMBOL void unpoint_subgroup_expect(uint32_t lanes) { plan::trapIfMissed(wasMissed(lanes)); }

#define FIRST(name, suffix, T)                                                                                         \
  SYMBOL T unpoint_subgroup_##name##_##suffix(T value) { return first(value); }
#define SHUFFLE(name, suffix, T)                                                                                       \
  SYMBOL T unpoint_subgroup_##name##_##suffix(T value, uint32_t lane, uint32_t cluster) {                              \
    return shuffle(value, lane, Cluster(cluster));                                                                     \
  }
#define COMBINE(name, suffix, T)                                                                                       \
  SYMBOL T unpoint_subgroup_##name##_##suffix(T value, uint32_t span, uint32_t cluster) {                              \
    return COMBINE_##name(value, span, Cluster(cluster));                                                              \
  }
#define COMBINE_add arithmetic<Add>
#define COMBINE_mul arithmetic<Mul>
#define COMBINE_min extreme<Min>
#define COMBINE_max extreme<Max>
#define COMBINE_bitwise_and arithmetic<And>
#define COMBINE_bitwise_or arithmetic<Or>
#define COMBINE_bitwise_xor arithmetic<Xor>

UNPOINT_NUMBER_TYPES(FIRST, first)
UNPOINT_NUMBER_TYPES(SHUFFLE, shuffle)
UNPOINT_NUMBER_TYPES(COMBINE, add)
UNPOINT_NUMBER_TYPES(COMBINE, mul)
UNPOINT_NUMBER_TYPES(COMBINE, min)
UNPOINT_NUMBER_TYPES(COMBINE, max)
UNPOINT_INTEGER_TYPES(COMBINE, bitwise_and)
UNPOINT_INTEGER_TYPES(COMBINE, bitwise_or)
UNPOINT_INTEGER_TYPES(COMBINE, bitwise_xor)
