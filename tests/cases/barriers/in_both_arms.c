// Barriers in different arms, and in different functions, meet by their number.
#include "../case.h"

WORKGROUP uint32_t cells[64];

typedef struct {
  uint64_t wide;
  uint32_t narrow;
} Pair;

__attribute__((noinline)) static Pair swap(uint32_t me, uint32_t value) {
  cells[me] = value;
  unpoint_barrier();
  if (value & 1) return (Pair){(uint64_t)cells[me ^ 1] * value, 1};
  return (Pair){cells[me ^ 2], value};
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t me = unpoint_local_id(0);
  if (me & 1) {
    cells[me] = in[0];
    unpoint_barrier();
    out[0] = cells[me ^ 1];
  } else {
    cells[me] = in[1] * 3;
    unpoint_barrier();
    out[1] = cells[me ^ 1];
  }
  switch (in[2] % 3) {
  case 0:
    unpoint_barrier();
    out[2] = swap(me, in[3]).wide >> 20;
    break;
  case 1:
    unpoint_barrier();
    cells[me] = 7;
    unpoint_barrier();
    out[3] = cells[63 - me];
    break;
  default: unpoint_barrier(); out[4] = swap(me, in[4]).narrow;
  }
}
