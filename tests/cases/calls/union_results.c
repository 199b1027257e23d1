// A returned union keeps the bytes that are padding in one member and data in another.
#include "../case.h"

#define APART static __attribute__((noinline))
typedef float Three __attribute__((ext_vector_type(3)));

typedef union { struct { char tag; uint32_t n; } s; uint32_t w[2]; } Inner;
typedef union { struct { uint64_t n; char tag; } s; uint32_t w[4]; } Tail;
typedef union { Three v; uint32_t w[4]; } Lanes;
typedef union { long double x; uint32_t w[4]; } Extended;
typedef union { struct { uint32_t a : 3, : 0, b : 9; } s; uint32_t w[2]; } Bits;
typedef struct { char first; Inner many[2]; struct { Tail tail; } nested; } Holder;

static Inner inner(uint32_t x) { return (Inner){.w = {x, ~x}}; }
APART Tail tail(const uint32_t *in) { return (Tail){.w = {in[0], in[1], in[2], in[3]}}; }
APART Lanes lanes(uint32_t x) { return (Lanes){.w = {1, 2, 3, x}}; }
static Extended extended(uint32_t x) { return (Extended){.w = {1, 2, x, ~x}}; }
static Bits bits(uint32_t x) { return (Bits){.w = {x, x * 3}}; }
APART Holder holder(const uint32_t *in) { return (Holder){1, {inner(in[4]), inner(in[5])}, {tail(in + 6)}}; }
APART Inner stepped(Inner u) { return u.w[0] += 0x01010101, u; }
static Inner same(Inner u) { return u; }
static Inner recursive(Inner u, uint32_t depth) { return depth ? stepped(recursive(u, depth - 1)) : u; }

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  out[0] = inner(in[0]).w[0];
  out[1] = tail(in).w[2] ^ tail(in).w[3];
  out[2] = lanes(in[1]).w[3];
  out[3] = extended(in[2]).w[2 + in[3] % 2];
  out[4] = bits(in[3]).w[in[4] % 2];
  const Holder whole = holder(in);
  out[5] = whole.many[in[0] % 2].w[0];
  out[6] = whole.nested.tail.w[3];
  out[7] = (in[5] & 1 ? stepped : same)(inner(in[6])).w[0];
  out[8] = recursive(inner(in[7]), in[8] % 4).w[0];
  *(Inner *)(out + 10) = inner(in[9]);
}
