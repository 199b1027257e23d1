// Atomics of each width that a word holds, on workgroup, buffer and private memory.
#include "../case.h"

WORKGROUP struct { uint32_t word; uint16_t halves[2]; uint8_t bytes[4]; float real; int32_t least; } totals;

void k(uint32_t *out, const uint32_t *in) {
  uint32_t *counter = out + 15;
  OWN_WORDS;
  if (unpoint_local_id(0) == 0) __builtin_memset(&totals, 0, sizeof totals);
  unpoint_barrier();
  uint32_t mine = 5;
  __atomic_fetch_add(in[0] & 1 ? &totals.word : &mine, in[1], __ATOMIC_RELAXED);
  __atomic_fetch_add(&totals.halves[in[2] & 1], (uint16_t)in[3], __ATOMIC_RELAXED);
  __atomic_fetch_xor(&totals.bytes[in[4] & 3], (uint8_t)in[5], __ATOMIC_RELAXED);
  __atomic_fetch_add(&totals.real, (float)(in[6] & 255), __ATOMIC_RELAXED);
  __atomic_fetch_min(&totals.least, (int32_t)in[7], __ATOMIC_RELAXED);
  uint32_t seen = __atomic_load_n(counter, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(counter, &seen, seen + (in[8] & 15), 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {}
  unpoint_barrier();
  __builtin_memcpy(out, &totals, sizeof totals);
  out[5] = mine;
}
