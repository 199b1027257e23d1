// Atomic and volatile statics are shared, and so is one that is only accessed atomically. Each ticket is drawn once.
#include "../case.h"

#include <stdatomic.h>

static atomic_uint arrived;
static uint32_t next = 1000;
static volatile uint16_t halves[256];
static struct {
  atomic_uchar small;
  uint32_t cells[256];
} mixed = {.cells = {[255] = 9}};
static _Thread_local atomic_uint own = 5;

void k(uint32_t *out, const uint32_t *in) {
  const uint32_t me = unpoint_global_id(0);
  out[16 * (__atomic_fetch_add(&next, 1, __ATOMIC_RELAXED) - 1000) + 15] = 1;
  OWN_WORDS;
  atomic_fetch_add_explicit(&arrived, 1, memory_order_relaxed);
  atomic_fetch_or_explicit(&mixed.small, 1 << me % 8, memory_order_relaxed);
  atomic_fetch_add_explicit(&own, in[2], memory_order_relaxed);
  halves[me] = in[0];
  mixed.cells[me] += in[1];
  unpoint_barrier();
  out[0] = atomic_load_explicit(&arrived, memory_order_relaxed) >= 64;
  out[1] = halves[me ^ 1];
  out[2] = mixed.cells[me ^ 2];
  out[3] = atomic_load_explicit(&mixed.small, memory_order_relaxed);
  out[4] = atomic_load_explicit(&own, memory_order_relaxed);
}
