// A pointer that only ever holds a few functions is shared without a wide atomic.
#include "../case.h"

#include <stdatomic.h>

typedef uint32_t Step(uint32_t);
static Step detect;
static Step *_Atomic chosen = detect;

static uint32_t triple(uint32_t word) { return 3 * word; }
static uint32_t detect(uint32_t word) {
  atomic_store_explicit(&chosen, triple, memory_order_relaxed);
  return triple(word);
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  if (unpoint_local_id(0) == 5) out[0] = atomic_load_explicit(&chosen, memory_order_relaxed)(in[0]);
  unpoint_barrier();
  out[1] = atomic_load_explicit(&chosen, memory_order_relaxed) == triple;
}
