// Variadic functions: mixed sizes, a struct, a copied list, a list passed on, and a call through a pointer.
#include "../case.h"

#include <stdarg.h>

struct Triple { uint8_t a; uint64_t b; uint16_t c; };
struct __attribute__((aligned(32))) Lone { uint32_t word; };

static uint32_t fold(const char *kinds, va_list list) {
  uint32_t total = 0;
  for (; *kinds; kinds++) {
    if (*kinds == 'i') total = total * 3 + va_arg(list, uint32_t);
    if (*kinds == 'l') total ^= (uint32_t)(va_arg(list, uint64_t) >> 20);
    if (*kinds == 'p') total += *va_arg(list, const uint32_t *);
    if (*kinds == 'a') total -= va_arg(list, struct Lone).word;
    if (*kinds == 's') total += va_arg(list, struct Triple).c;
  }
  return total;
}

static uint32_t twice(const char *kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  uint32_t total = fold(kinds, list) + 7 * fold(kinds, copy);
  va_end(copy);
  va_end(list);
  return total;
}

static uint32_t none(const char *kinds, ...) { return (uint32_t)kinds[0]; }

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t local = in[5] + 1;
  struct Triple triple = {1, 2, (uint16_t)in[6]};
  out[0] = twice("lpisiap", (uint64_t)in[1] << 24, in + 2, in[0], triple, in[3], (struct Lone){in[8]}, &local);
  out[1] = (in[4] & 1 ? twice : none)("pi", &local, in[7]);
}
