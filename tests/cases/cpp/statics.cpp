// Global constructors and local statics; one that does input and output is no error while the kernel does not use it.
#include "../case.h"

#include <cstdio>
#include <iostream>

struct Squares {
  uint32_t values[24];
  explicit Squares(uint32_t bias) {
    for (uint32_t i = 0; i < 24; i++) values[i] = i * i + bias;
  }
  ~Squares() {}
};

static Squares first(3);
static Squares second(first.values[5]);
int hostOnly = std::fflush(stdout);

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  out[0] = second.values[in[0] % 24];
}
