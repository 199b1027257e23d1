// An ordinary pointer to a field of a packed struct.
#include "../case.h"

struct __attribute__((packed)) Row { uint8_t tag; uint32_t first, second; };

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  struct Row rows[5];
  __builtin_memcpy(rows, in, sizeof rows);
  volatile uint32_t *volatile field = in[12] & 1 ? &rows[in[13] % 5].first : &rows[in[14] % 5].second;
  *field = *field * 3 + in[15];
  __builtin_memcpy(out, rows, sizeof rows);
}
