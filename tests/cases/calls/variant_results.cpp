// A returned std::variant or std::optional keeps every byte of the alternative that it holds.
#include "../case.h"

#include <array>
#include <optional>
#include <variant>

struct Tagged { char tag; uint32_t n; };
using Words = std::array<uint32_t, 2>;
using Either = std::variant<Tagged, Words>;

static Either make(uint32_t x) { return x & 1 ? Either(Tagged{'a', x}) : Either(Words{x, ~x}); }
[[gnu::noinline]] static std::optional<Either> maybe(uint32_t x) { return x & 2 ? std::optional(make(x)) : std::nullopt; }

struct Source {
  virtual Either get(uint32_t x) const { return make(x); }
};
struct Doubled : Source {
  Either get(uint32_t x) const override { return make(2 * x); }
};
struct Counted {
  uint32_t &count;
  ~Counted() { ++count; }
};

static uint32_t first(Either either) { return either.index() ? std::get<1>(either)[0] : std::get<0>(either).n; }

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  const Counted guard{out[3]};
  const Source plain;
  const Doubled doubled;
  out[0] = first(make(in[0]));
  out[1] = first(maybe(in[1]).value_or(Words{in[2], 0}));
  out[2] = first((in[3] & 1 ? plain : doubled).get(in[4]));
}
