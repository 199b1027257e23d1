// A scan that starts again at each flag that is not yet set is a wait.
#include "../case.h"

WORKGROUP uint32_t flags[64];

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  flags[unpoint_local_id(0)] = 0;
  unpoint_barrier();
  __atomic_store_n(&flags[unpoint_local_id(0)], in[0] | 1, __ATOMIC_RELAXED);
  for (uint32_t i = 0; i < 64;) i = __atomic_load_n(&flags[i], __ATOMIC_RELAXED) ? i + 1 : 0;
  out[0] = __atomic_load_n(&flags[in[1] % 64], __ATOMIC_RELAXED);
}
