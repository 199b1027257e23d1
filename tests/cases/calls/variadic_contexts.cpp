// A struct goes through `...` whole, wherever C++ lets the call stand.
#include "../case.h"

#include <cstdarg>

struct Padded { char tag; uint64_t n; };
struct Empty {};
enum class [[gnu::aligned(8)]] Colour : uint32_t { Red = 5 };

static uint32_t read(va_list list) {
  va_arg(list, int);
  const uint32_t n = va_arg(list, Padded).n;
  va_arg(list, Empty);
  return n + va_arg(list, int);
}
#define READ(LAST, INTO) va_list list; va_start(list, LAST); INTO = read(list); va_end(list)
#define PASS(N) 0, Padded{'a', N}, Empty{}, 7

static uint32_t take(int last, ...) { uint32_t n; READ(last, n); return n; }
static uint32_t colour(int last, ...) {
  va_list list;
  va_start(list, last);
  va_arg(list, int);
  const Colour result = va_arg(list, Colour);
  va_end(list);
  return static_cast<uint32_t>(result);
}

struct Taker {
  uint32_t n;
  Taker(int last, ...) { READ(last, n); }
  virtual uint32_t operator()(int last, ...) { READ(last, n); return n; }
};
struct Placed {
  static void *operator new(size_t, uint32_t *word, ...) { READ(word, *word); return word + 1; }
};
template <class T> struct Member { T first, n = take(0, PASS(first)); };
template <class T> struct Implicit { T n = take(0, PASS(11)); };
template <class T> T byDefault(T n = take(0, PASS(12))) { return n; }
template <class T> const T variable = take(0, PASS(13));

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  Taker taker(0, PASS(in[0]));
  out[0] = taker.n;
  out[1] = taker(0, PASS(in[1]));
  out[2] = (taker.*&Taker::operator())(0, PASS(in[2]));
  out[3] = [](auto n) { return take(0, PASS(n)); }(in[3]);
  out[4] = Member<uint32_t>{in[4]}.n;
  const Member<uint64_t> filled[3] = {{1}};
  out[5] = filled[in[5] % 3].n;
  const Implicit<uint32_t> implicit;
  out[6] = implicit.n;
  out[7] = byDefault<uint32_t>();
  out[8] = variable<uint32_t>;
  out[9] = colour(0, 0, Colour::Red);
  new (out + 10, PASS(in[6])) Placed;
}
