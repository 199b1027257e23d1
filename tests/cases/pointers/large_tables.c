// Constant tables too large for the shader's text, one of which holds pointers into the other.
#include "../case.h"

#define FOUR(n) (n) * 40503u, (n + 1) * 40503u, (n + 2) * 40503u, (n + 3) * 40503u
#define SIXTEEN(n) FOUR(n), FOUR(n + 4), FOUR(n + 8), FOUR(n + 12)
#define MANY(n) SIXTEEN(n), SIXTEEN(n + 16), SIXTEEN(n + 32), SIXTEEN(n + 48)

TABLE uint32_t words[320] = {MANY(0), MANY(64), MANY(128), MANY(192), MANY(256)};
TABLE struct { const uint32_t *from; uint8_t count; } rows[100] = {[0] = {words + 7, 3}, [41] = {words + 300, 5}, [99] = {words, 1}};

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  out[0] = words[in[0] % 320];
  out[1] = ((const uint8_t *)words)[in[1] % 1280];
  uint32_t row = in[2] & 1 ? 41 : in[2] % 100;
  for (int i = 0; i < rows[row].count; i++) out[2] += rows[row].from[i];
}
