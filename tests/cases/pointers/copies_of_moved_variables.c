// A variable of bytes may end up at any offset: in the stack of a recursive function, or beside another variable.
#include "../case.h"
#include <string.h>

typedef struct { uint8_t bytes[3]; } Triple;

__attribute__((noinline)) static uint32_t sum(Triple triple, uint32_t at) { return triple.bytes[at % 3]; }

static uint32_t descend(Triple given, uint32_t depth) {
  if (!depth) return sum(given, 2);
  Triple next = {{given.bytes[depth % 3], given.bytes[0] + 1, depth}};
  return descend(next, depth - 1) * 7 + sum(given, depth);
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  out[0] = descend((Triple){{in[0], in[1], in[2]}}, in[3] & 7);

  struct { char bytes[37]; } first, second;
  memcpy(&first, in, sizeof first);
  memcpy(&second, in + 4, sizeof second);
  memset(&second, 1, in[4] % 37);
  memcpy(&first, in + 2, in[5] % 37);
  const char *either = in[6] & 1 ? first.bytes : second.bytes;
  for (uint32_t n = 1; n < 16; n++) out[n] = either[in[n] % 37];
}
