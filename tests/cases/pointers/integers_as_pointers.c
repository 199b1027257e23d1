// Numbers kept in pointers keep all their bits and their order.
#include "../case.h"

__attribute__((noinline)) static void *keep(void *pointer) { return pointer; }

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  void *slots[3] = {(void *)((uint64_t)in[0] << 32 | in[1]), (void *)(intptr_t)(int32_t)in[2], (void *)-1};
  void *one = keep(slots[in[3] % 3]), *other = keep(slots[in[4] % 3]);
  *(any64 *)out = (uintptr_t)one;
  out[2] = (one < other) + 2 * (one == other) + 4 * (one == (void *)-1);
}
