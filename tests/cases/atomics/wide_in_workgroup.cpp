#include "../case.h"

#include <atomic>

WORKGROUP uint64_t tickets, largest;
WORKGROUP double total;
WORKGROUP uint32_t seen[64];

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  constexpr auto relaxed = std::memory_order_relaxed;
  constexpr uint64_t step = 0xf000'0001;
  const uint32_t me = unpoint_local_id(0);
  if (me == 0) tickets = largest = 0, total = 0;
  seen[me] = 0;
  unpoint_barrier();
  const uint64_t ticket = std::atomic_ref(tickets).fetch_add(step, relaxed);
  if (ticket % step == 0) seen[ticket / step] = 1;
  __atomic_fetch_max(&largest, uint64_t{in[0]} << 29 | in[1], __ATOMIC_RELAXED);
  std::atomic_ref(total).fetch_add(in[2], relaxed);
  unpoint_barrier();
  out[0] = seen[me];
  out[1] = largest >> 32, out[2] = largest;
  out[3] = uint64_t(total) >> 8;
}
