// Nobody reads these until the kernel ends, so their words may be updated apart.
#include "../case.h"

#include <atomic>

void k(uint32_t *out, const uint32_t *in) {
  const uint32_t id = unpoint_global_id(0);
  const uint64_t value = uint64_t{in[2 * id] % 3} << 32 | in[2 * id + 1];
  uint64_t *sums = reinterpret_cast<uint64_t *>(out);
  std::atomic_ref(sums[0]).fetch_add(value, std::memory_order_relaxed);
  std::atomic_ref(sums[1 + id % 5]).fetch_sub(value, std::memory_order_relaxed);
  std::atomic_ref(sums[6]) += 1;
}
