// A function's address that passes through a double, into a table that holds another's.
#include "../case.h"

static uint32_t next(uint32_t x) { return x + 1; }
static uint32_t triple(uint32_t x) { return x * 3; }

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  union { uint32_t (*function)(uint32_t); uint64_t number; } slots[9];
  for (int i = 0; i < 9; i++) slots[i].function = next;
  volatile double real = (uintptr_t)triple;
  slots[in[0] % 9].number = real;
  out[0] = slots[in[1] % 9].function(in[2]);
}
