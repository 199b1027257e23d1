// Invocations wait for later ones, in their own subgroup and in others, while the rest stand at a barrier.
#include "../case.h"

#include <atomic>

WORKGROUP uint32_t values[64], arrived;

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  constexpr auto relaxed = std::memory_order_relaxed;
  const uint32_t me = unpoint_local_id(0);
  const auto cell = [](uint32_t &word) { return std::atomic_ref(word); };
  values[me] = 0;
  if (me == 0) arrived = 0;
  unpoint_barrier();
  if (me % 4 == 3) {
    uint32_t later = 1;
    if (me < 63)
      while (!(later = cell(values[me + 4]).load(relaxed))) {}
    cell(values[me]).store((later * 3 + in[0]) | 1, relaxed);
  }
  unpoint_barrier();
  out[0] = values[3];

  cell(arrived).fetch_add(1, relaxed);
  uint32_t tries = 0;
  while (cell(arrived).load(relaxed) < 64 && ++tries < 4'000'000'000) {}
  out[1] = cell(arrived).load(relaxed);
}
