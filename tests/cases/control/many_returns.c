// 130 returns in a row from the kernel itself, each after work of its own.
#include "../case.h"

#define TRY(n)                                                                                                         \
  out[0] += n;                                                                                                         \
  if ((in[(n) & 15] ^ out[0]) % 97 == 0) return (void)(out[1 + (n) % 15] = in[1] * (n));
#define TEN(n) TRY(n) TRY(n + 1) TRY(n + 2) TRY(n + 3) TRY(n + 4) TRY(n + 5) TRY(n + 6) TRY(n + 7) TRY(n + 8) TRY(n + 9)

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  TEN(0) TEN(10) TEN(20) TEN(30) TEN(40) TEN(50) TEN(60) TEN(70) TEN(80) TEN(90) TEN(100) TEN(110) TEN(120)
}
