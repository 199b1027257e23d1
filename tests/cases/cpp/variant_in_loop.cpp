// A loop that might change one alternative of a variant leaves alone the one that it holds.
#include "../case.h"

#include <variant>

struct Head { uint32_t count; uint8_t tag; Head() {} };
struct Wide : Head { int16_t rest; };
struct Flagged { bool flag; double weight, height; };
using Value = std::variant<Wide, uint16_t, Flagged>;

static Wide wide(uint32_t x) {
  Wide made;
  made.count = x * 3, made.tag = x, made.rest = x;
  return made;
}

static Value make(uint32_t x) {
  switch (x % 3) {
  case 0: return Value(std::in_place_index<0>, wide(x));
  case 1: return Value(std::in_place_index<1>, uint16_t(x));
  default: return Value(std::in_place_index<2>, Flagged{(x & 4) != 0, double(x & 0xffff), 1});
  }
}

static void change(Value *value, uint32_t x) {
  switch (value->index()) {
  case 0: std::get_if<0>(value)->count += x; break;
  case 1: *std::get_if<1>(value) += x; break;
  default: std::get_if<2>(value)->flag = (std::get_if<2>(value)->flag + x) & 2;
  }
}

static uint32_t digest(Value value) {
  switch (value.index()) {
  case 0: return std::get<0>(value).count + std::get<0>(value).tag;
  case 1: return std::get<1>(value);
  default: return std::get<2>(value).flag + uint32_t(std::get<2>(value).weight);
  }
}

void k(uint32_t *out, const uint32_t *in) {
  const uint32_t rounds = in[0] % 3;
  OWN_WORDS;
  Value value = make(in[0]);
  for (uint32_t round = 0; round <= rounds; ++round) {
    change(&value, in[1]);
    unpoint_barrier();
  }
  out[0] = digest(value);
}
