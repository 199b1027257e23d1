// `rand` and its kin give glibc's sequences. Their state is a plain static, so it is private wherever sharing it would
// be a race.
#include <stdint.h>

// An additive generator: each word is the sum of those 3 and 31 places before it.
enum { DEGREE = 31, SEPARATION = 3, DISCARDED = 310 };
struct state {
  uint32_t words[DEGREE], oldest, pending_seed;
} __state_of_rand = {.pending_seed = 1};

void srandom(unsigned seed) { __state_of_rand.pending_seed = seed ? seed : 1; }
void srand(unsigned seed) { srandom(seed); }

long random(void) {
  struct state *state = &__state_of_rand;
  int steps = 1;
  if (state->pending_seed) {
    int32_t word = state->pending_seed;
    for (int at = 0; at < DEGREE; at++) {
      state->words[at] = word;
      word = 16807 * (word % 127773) - 2836 * (word / 127773);
      if (word < 0) word += INT32_MAX;
    }
    state->pending_seed = state->oldest = 0, steps += DISCARDED;
  }
  uint32_t sum;
  do {
    sum = state->words[(state->oldest + SEPARATION) % DEGREE] += state->words[state->oldest];
    state->oldest = (state->oldest + 1) % DEGREE;
  } while (--steps);
  return sum >> 1;
}

int rand(void) { return random(); }

static uint32_t advance(unsigned *seed, int bits) {
  return (*seed = *seed * 1103515245 + 12345) >> 16 & ((1 << bits) - 1);
}

int rand_r(unsigned *seed) {
  const uint32_t high = advance(seed, 11), middle = advance(seed, 10);
  return high << 20 | middle << 10 | advance(seed, 10);
}

// The state, factor and increment of musl's `drand48` family.
unsigned short __seed48[7] = {0, 0, 0, 0xe66d, 0xdeec, 0x5, 0xb};
