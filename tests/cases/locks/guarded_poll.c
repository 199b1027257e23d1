// The lock is free whenever it is tried, and the wait is for the plain data that it guards.
// EXCLUDE: wgsl
#include "../case.h"

WORKGROUP uint32_t lock, turn, value;

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t me = unpoint_local_id(0);
  if (me == 0) lock = 0, turn = 48, value = 0;
  unpoint_barrier();
  if (me % 16) return;
  for (;;) {
    while (__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE)) {}
    if (turn == me) break;
    __atomic_store_n(&lock, 0, __ATOMIC_RELEASE);
  }
  out[0] = value = value * 3 + in[0];
  turn -= 16;
  __atomic_store_n(&lock, 0, __ATOMIC_RELEASE);
}
