// A pointer to a buffer that is rebuilt by branching on its bytes, and then written through.
#include "../case.h"

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t local = 1;
  union { uint32_t *pointer; uint64_t number; } from[9], to[9];
  for (int i = 0; i < 9; i++) from[i].pointer = out + 1 + i, to[i].pointer = &local;
  volatile uint64_t rebuilt = 0;
  for (int i = 0; i < 64; i++)
    if (from[in[0] % 9].number >> i & 1) rebuilt |= 1ull << i;
  to[in[1] % 3].number = rebuilt;
  *to[in[2] % 3].pointer = in[3];
  out[0] = local;
}
