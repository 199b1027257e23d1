// Each kind of lock lets every invocation through, and guards plain data, in workgroup memory and in a buffer.
// EXCLUDE: wgsl
#include "../case.h"

#include <stdatomic.h>

WORKGROUP atomic_uint lock, next, serving, pool[2];
WORKGROUP atomic_flag flag;
WORKGROUP uint32_t totals[8];

__attribute__((noinline)) static int try_lock(atomic_uint *word) {
  unsigned expected = 0;
  return atomic_compare_exchange_strong(word, &expected, 1);
}

__attribute__((noinline)) static void take(atomic_uint *word) {
  for (unsigned delay = 1; !try_lock(word); delay += delay < 4)
    for (volatile unsigned idle = 0; idle < delay; idle++) {}
}

void k(uint32_t *out, const uint32_t *in) {
  atomic_uint *global = (atomic_uint *)out + 14;
  uint32_t *guarded = out + 15, me = unpoint_local_id(0);
  OWN_WORDS;
  if (me == 0) lock = next = serving = pool[0] = pool[1] = 0, atomic_flag_clear(&flag);
  if (me < 8) totals[me] = 0;
  unpoint_barrier();

  uint32_t round = 0;
  do {
    while (atomic_exchange(&lock, 1)) {}
    totals[0] += in[round];
    lock = 0;
  } while (++round < in[7] % 3);

  const unsigned ticket = next++;
  while (serving != ticket) {}
  totals[1] += in[1];
  serving = ticket + 1;

  do {
    while (atomic_load_explicit(&lock, memory_order_relaxed)) {}
  } while (atomic_fetch_or(&lock, 1));
  totals[2] += in[2];
  lock = 0;

  while (atomic_flag_test_and_set(&flag)) {}
  totals[3] += in[3];
  atomic_flag_clear(&flag);

  uint32_t slot = me % 2;
  while (atomic_exchange(&pool[slot], 1)) slot = (slot + 1) % 2;
  totals[4 + slot] += in[4];
  pool[slot] = 0;

  take(global);
  *guarded += in[5];
  *global = 0;

  unpoint_barrier();
  for (int word = 0; word < 4; word++) out[word] = totals[word];
  out[4] = totals[4] + totals[5];
}
