// A loop with two entries, each of which is a block that branches to itself.
#include "../case.h"

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t x = in[0], steps = 0, rounds = in[1] % 4;
  if (in[2] & 1) goto second;
first:
  x = x * 5 + 1;
  if (++steps % 4) goto first;
second:
  x = x * 3 + in[3];
  if (++steps % 3) goto second;
  if (rounds--) goto first;
  out[0] = x;
  out[1] = steps;
}
