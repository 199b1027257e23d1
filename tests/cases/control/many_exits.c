// A long run of early exits that all lead to one place, and exits from three loops deep.
#include "../case.h"

#define TRY(n)                                                                                                         \
  x = x * 33 + in[(n) & 15];                                                                                           \
  out[(n) & 7] ^= x;                                                                                                   \
  if (x % 97 == 0) goto done;
#define TEN(n) TRY(n) TRY(n + 1) TRY(n + 2) TRY(n + 3) TRY(n + 4) TRY(n + 5) TRY(n + 6) TRY(n + 7) TRY(n + 8) TRY(n + 9)

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t x = 1;
  TEN(0) TEN(10) TEN(20) TEN(30) TEN(40) TEN(50) TEN(60) TEN(70) TEN(80) TEN(90) TEN(100) TEN(110) TEN(120)
done:
  for (uint32_t a = 0; a < (in[0] & 7); a++) {
    for (uint32_t b = 0; b < (in[1] & 7); b++) {
      for (uint32_t c = 0; c < (in[2] & 7); c++) {
        switch ((x = x * 5 + in[c]) % 29) {
        case 0: goto end;
        case 1: goto next_a;
        case 2: continue;
        case 3: out[9] = x; return;
        case 4: out[10] += x; // falls through
        case 5: x ^= b; break;
        }
        out[11] += c;
      }
      out[12] += b;
    }
  next_a:
    out[13] += x;
  }
end:
  out[8] = x;
}
