// More early exits in a row, and more nested branches, than WGSL lets statements nest.
#include "../case.h"

#define TIMES_10(m, n) m(n##0) m(n##1) m(n##2) m(n##3) m(n##4) m(n##5) m(n##6) m(n##7) m(n##8) m(n##9)
#define TIMES_130(m)                                                                                                   \
  TIMES_10(m, 10) TIMES_10(m, 11) TIMES_10(m, 12) TIMES_10(m, 13) TIMES_10(m, 14) TIMES_10(m, 15) TIMES_10(m, 16)      \
  TIMES_10(m, 17) TIMES_10(m, 18) TIMES_10(m, 19) TIMES_10(m, 20) TIMES_10(m, 21) TIMES_10(m, 22)

static void exits(uint32_t *out, const uint32_t *in) {
#define EXIT(n)                                                                                                        \
  if ((in[n % 16] ^ out[0]) % 97 == n % 97) return;                                                                    \
  out[0] += n;
  TIMES_130(EXIT)
}

// Each level has work after its inner one, so none can become an early exit.
static void nested(uint32_t *out, const uint32_t *in) {
#define OPEN(n)                                                                                                        \
  if ((in[n % 16] ^ out[1]) % 97 != n % 97) {                                                                          \
    out[1] += n;
#define CLOSE(n)                                                                                                       \
  out[2] = out[2] * 3 + n;                                                                                             \
  }
  TIMES_130(OPEN)
  for (uint32_t i = 0; i < in[0] % 4; i++) out[3] += in[i];
  TIMES_130(CLOSE)
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  exits(out, in);
  nested(out, in);
}
