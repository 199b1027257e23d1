// A class that C++ forbids to copy bit by bit keeps its address when it is passed by value.
#include "../case.h"

#include <iostream> // whose constructor must do no harm
#include <utility>

struct Tracked {
  Tracked(uint32_t value, uint32_t *log) : value(value), self(&this->value), log(log) {}
  Tracked(Tracked &&other) : value(other.value), self(&value), log(std::exchange(other.log, nullptr)) {}
  ~Tracked() {
    if (log) *log += value;
  }
  uint32_t value, *self, *log;
};

static thread_local uint32_t calls;

static uint32_t consume(Tracked tracked) {
  *tracked.self += ++calls;
  const Tracked taken = std::move(tracked);
  return taken.value;
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  calls = 0;
  out[0] = consume(Tracked(in[0], out + 1));
}
