// A function in a table gets more arguments than it takes. ISO C forbids that, but it works on a CPU, and code does it.
#include "../case.h"

typedef uint32_t (*Function)(uint32_t);
static uint32_t seven(void) { return 7; }
static uint32_t twice(uint32_t x) { return 2 * x; }
TABLE Function functions[] = {(Function)seven, twice};

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  out[0] = functions[in[0] & 1](in[1]);
}
