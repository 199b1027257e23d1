// Exchanges through workgroup memory, among clusters of `width` invocations in the order of the local index.
//
// Each exchange writes, meets, reads and meets again. These barriers may stand under any control flow: inactive
// invocations walk through them with their side effects off, as src/shader/barriers/barriers.h says.
#pragma once

#include "combiners.h"

namespace memory {

// A word for each invocation. A kernel has only those that it uses: one for most, two for 64 bits, four for matrices.
extern uint32_t words0[] __asm__("unpoint.plan.words.0");
extern uint32_t words1[] __asm__("unpoint.plan.words.1");
extern uint32_t words2[] __asm__("unpoint.plan.words.2");
extern uint32_t words3[] __asm__("unpoint.plan.words.3");
/// A bit for each invocation. All are clear between exchanges, so an inactive one has nothing to do.
extern uint32_t bits[] __asm__("unpoint.plan.bits");
/// A bit for each invocation that another has expected in vain, and so takes to have returned.
extern uint32_t missed[] __asm__("unpoint.plan.missed");

template <class T> INLINE void write(uint32_t self, T value) {
  const auto parts = Words<T>::of(value);
  words0[self] = parts.words[0];
  if constexpr (!isWord<T>) words1[self] = parts.words[1];
}

template <class T> INLINE T read(uint32_t source) {
  Words<T> parts = {words0[source]};
  if constexpr (!isWord<T>) parts.words[1] = words1[source];
  return parts.value();
}

/// Meets, and gives the bits of the 32 invocations around this one that are active and vote.
INLINE uint32_t open(uint32_t self, bool vote) {
  if (vote) __atomic_fetch_or(&bits[self / 32], 1U << self % 32, __ATOMIC_RELAXED);
  op::barrier();
  return __atomic_load_n(&bits[self / 32], __ATOMIC_RELAXED);
}

/// The next exchange meets before it reads, so it finds the bit clear.
INLINE void close(uint32_t self, bool vote) {
  op::barrier();
  if (vote) __atomic_fetch_and(&bits[self / 32], ~(1U << self % 32), __ATOMIC_RELAXED);
}

/// The bits of this invocation's cluster.
INLINE uint32_t clusterOf(uint32_t self, uint32_t width) { return ~0U >> (32 - width) << (self % 32 & -width); }

} // namespace memory

// The names of these reach the output.

[[gnu::noinline]] inline uint32_t laneVotes(bool vote, uint32_t width) {
  const uint32_t self = unpoint_local_index();
  const uint32_t votes = memory::open(self, vote);
  memory::close(self, vote);
  return (votes & memory::clusterOf(self, width)) >> (self % 32 & -width);
}

template <class T> [[gnu::noinline]] T readLane(T value, uint32_t source, uint32_t width) {
  const uint32_t self = unpoint_local_index();
  memory::write(self, value);
  op::barrier();
  value = memory::read<T>((self & -width) | (source & (width - 1)));
  op::barrier();
  return value;
}

template <class T> [[gnu::noinline]] T readFirstLane(T value, uint32_t width) {
  const uint32_t self = unpoint_local_index();
  memory::write(self, value);
  const uint32_t active = memory::open(self, true) & memory::clusterOf(self, width);
  value = memory::read<T>((self & -32U) + __builtin_ctz(active));
  memory::close(self, true);
  return value;
}

template <class Combiner, class T> [[gnu::noinline]] T combineLanes(T value, uint32_t span, uint32_t width) {
  bool speaks = true;
  if constexpr (deviceReduces<Combiner>) {
    // One lane can speak for each of the device's smaller subgroups.
    if (plan::deviceLanes > 1 && span == UNPOINT_REDUCE) {
      value = Combiner::reduce(value);
      speaks = op::elect();
    }
  }
  const uint32_t self = unpoint_local_index();
  memory::write(self, value);
  uint32_t sources = memory::open(self, speaks) & memory::clusterOf(self, width);
  if (span != UNPOINT_REDUCE) sources &= ((span == UNPOINT_INCLUSIVE ? 2U : 1U) << self % 32) - 1;
  T result = Combiner::identity;
  for (; sources; sources &= sources - 1)
    result = Combiner::apply(result, memory::read<T>((self & -32U) + __builtin_ctz(sources)));
  memory::close(self, speaks);
  return result;
}
