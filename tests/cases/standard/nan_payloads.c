// The text in `nan(...)` gives the payload if all of it is a number.
#include "../case.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  static const char *const payloads[] = {"", "17", "0x7fffffff", "017", "12z", "-3", "0x123456789abc", "_"};
  static const char *const texts[] = {"nan(17)", "-NaN(0x1f)x", "nan()", "nan(9", "nan(0x)", "nan(a_1)", "nan(1 )", "nan"};
  const float single = nanf(payloads[in[0] % 8]);
  const double wide = nan(payloads[in[1] % 8]);
  char *end;
  const float parsed = strtof(texts[in[2] % 8], &end);
  memcpy(out, &single, 4);
  memcpy(out + 1, &wide, 8);
  memcpy(out + 3, &parsed, 4);
  out[4] = end - texts[in[2] % 8];
}
