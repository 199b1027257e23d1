// A local static's initializer may use its function's variables by reference, if they are the same for all.
#include "../case.h"

#include <algorithm>

void k(uint32_t *out, const uint32_t *in) {
  const uint32_t count = in[0] % 9;
  OWN_WORDS;
  static const uint32_t larger = std::max(count, 3U);
  static const uint32_t sum = [&] {
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) total += i;
    return total;
  }();
  out[0] = larger + in[0];
  out[1] = sum;
}
