// Exchanges inside the device's own subgroup. `width` is that of a cluster in it, or 0 for all of it.
#pragma once

#include "combiners.h"

namespace device {

INLINE uint32_t size() { return plan::deviceLanes ? plan::deviceLanes : op::size(); }

INLINE uint32_t lane() { return plan::deviceLanes ? op::lane() & (plan::deviceLanes - 1) : op::lane(); }

INLINE Ballot ballot(bool condition) {
  const Ballot votes = op::ballot(condition);
  const auto exists = [](uint32_t lane) { return !plan::deviceLanes || plan::deviceLanes > lane; };
  return {votes.first, exists(32) ? votes.second : 0, exists(64) ? votes.third : 0, exists(96) ? votes.fourth : 0};
}

/// The votes of this lane's cluster, which has at most 32 lanes.
INLINE uint32_t clusterBallot(bool condition, uint32_t width) {
  const Ballot votes = ballot(condition);
  const uint32_t start = lane() & -width;
  const uint32_t low = start & 32 ? votes.second : votes.first;
  const uint32_t high = start & 32 ? votes.fourth : votes.third;
  return (start & 64 ? high : low) >> start % 32 & ~0U >> (32 - width);
}

/// The highest lane from `start` to just before `end` that has its bit set, or `otherwise`.
INLINE uint32_t highestBetween(const Ballot &votes, uint32_t start, uint32_t end, uint32_t otherwise) {
  uint32_t found = otherwise;
  const auto search = [&](uint32_t word, uint32_t offset) {
    const uint32_t bits = end >= offset + 32 ? word : end > offset ? word & ((1U << end % 32) - 1) : 0;
    if (bits) found = offset + 31 - __builtin_clz(bits);
  };
  search(votes.first, 0);
  search(votes.second, 32);
  search(votes.third, 64);
  search(votes.fourth, 96);
  return found >= start ? found : otherwise;
}

template <class T> INLINE T read(T value, uint32_t source) {
  auto parts = Words<T>::of(value);
  parts.words[0] = op::shuffle(parts.words[0], source);
  if constexpr (!isWord<T>) parts.words[1] = op::shuffle(parts.words[1], source);
  return parts.value();
}

template <class T> INLINE T shuffle(T value, uint32_t source, uint32_t width) {
  return read(value, width ? (lane() & -width) | (source & (width - 1)) : source & (size() - 1));
}

template <class T> INLINE T first(T value, uint32_t width) {
  if (width) return shuffle(value, __builtin_ctz(clusterBallot(true, width)), width);
  auto parts = Words<T>::of(value);
  parts.words[0] = op::first(parts.words[0]);
  if constexpr (!isWord<T>) parts.words[1] = op::first(parts.words[1]);
  return parts.value();
}

/// Inactive lanes cannot pass a value on, so the usual doubling of distances follows links between the active ones.
template <class Combiner, class T> [[gnu::noinline]] T scanByShuffles(T value, uint32_t span, uint32_t width) {
  const Ballot active = ballot(true);
  const uint32_t self = lane();
  const uint32_t start = self & -width;
  const uint32_t previous = highestBetween(active, start, self, self);
  uint32_t link = previous; // to itself, once it holds all that lies below it
  for (uint32_t covered = 1; covered < width; covered *= 2) {
    const T below = read(value, link);
    const uint32_t next = read(link, link);
    value = link == self ? value : Combiner::apply(below, value);
    link = next == link ? self : next;
  }
  if (span == UNPOINT_INCLUSIVE) return value;
  value = read(value, span == UNPOINT_REDUCE ? highestBetween(active, start, start + width, self) : previous);
  return span == UNPOINT_EXCLUSIVE && previous == self ? Combiner::identity : value;
}

template <class Combiner> INLINE bool hasInstruction(uint32_t span) {
  return span == UNPOINT_REDUCE ? deviceReduces<Combiner> : deviceScans<Combiner>;
}

template <class Combiner, class T> INLINE T byInstruction(T value, uint32_t span) {
  if constexpr (deviceScans<Combiner>) {
    if (span == UNPOINT_EXCLUSIVE) return Combiner::prefix(value);
    if (span == UNPOINT_INCLUSIVE) return Combiner::apply(Combiner::prefix(value), value);
  }
  if constexpr (deviceReduces<Combiner>) return Combiner::reduce(value);
  __builtin_unreachable();
}

template <class Combiner, class T> INLINE T combine(T value, uint32_t span, uint32_t width) {
  if (hasInstruction<Combiner>(span) && !width) return byInstruction<Combiner>(value, span);
  if (hasInstruction<Combiner>(span) && 2 * width == plan::deviceLanes) {
    const bool isUpper = lane() >= width;
    const T lower = byInstruction<Combiner>(isUpper ? Combiner::identity : value, span);
    const T upper = byInstruction<Combiner>(isUpper ? value : Combiner::identity, span);
    return isUpper ? upper : lower;
  }
  return scanByShuffles<Combiner>(value, span, width && width < size() ? width : size());
}

} // namespace device
