// Mesa nests all that follows a jump, in the callee too, and lavapipe ignores branches more than 80 deep.
#include "../case.h"

#define TIMES_4(X, n) X(n) X(n + 1) X(n + 2) X(n + 3)
#define TIMES_16(X, n) TIMES_4(X, n) TIMES_4(X, n + 4) TIMES_4(X, n + 8) TIMES_4(X, n + 12)
#define TIMES_48(X) TIMES_16(X, 0) TIMES_16(X, 16) TIMES_16(X, 32)

__attribute__((noinline)) static uint32_t inner(const uint32_t *in, uint32_t hash) {
  for (uint32_t turn = 0;; turn++) {
#define LEAVE(n) \
  if ((hash = hash * 33 + in[(n + turn) % 16]) % 97 == 0) return hash + n;
    TIMES_48(LEAVE)
    if (turn == in[0] % 2) return ~hash;
  }
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t hash = in[1];
  for (uint32_t turn = 0;; turn++) {
#define BREAK(n) \
  if ((hash = hash * 31 + in[(n + turn) % 16]) % 193 == 0) break;
    TIMES_48(BREAK)
    out[turn] = hash = inner(in, hash);
    TIMES_48(BREAK)
    if (turn == in[2] % 3) break;
  }
  out[8] = hash;
}
