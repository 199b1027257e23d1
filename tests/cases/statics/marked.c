// Plain statics with either mark, across a barrier. The shared ones start with addresses in them.
#include "../case.h"

#define SHARED static __attribute__((section(".dispatch")))

static uint32_t twice(uint32_t x) { return 2 * x; }
static uint32_t square(uint32_t x) { return x * x; }

static const uint32_t primes[] = {2, 3, 5, 7};
SHARED float cells[256] = {[3] = 0.5f};
SHARED struct {
  const uint32_t *number;
  float *cell;
  uint32_t (*function)(uint32_t);
} links[4] = {{primes, cells, twice}, {primes + 1, cells + 64, square}, {primes + 2, cells + 128, twice}, {primes + 3, cells + 192, twice}};
static _Thread_local uint32_t mine = 7;
static uint32_t never_written[4] = {4, 3, 2, 1};

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  const uint32_t me = unpoint_local_id(0), group = unpoint_group_id(0);
  links[group].cell[me] += in[0] % 100;
  mine += in[1];
  if (me == 5 && group == 2) links[group].function = square;
  unpoint_barrier();
  out[0] = 2 * links[group].cell[63 - me];
  out[1] = links[group].function(*links[group].number);
  out[2] = mine;
  out[3] = never_written[in[2] & 3];
}
