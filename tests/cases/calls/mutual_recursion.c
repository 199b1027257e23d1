// A recursive-descent evaluator: three functions in one cycle, two of them entered from outside, with struct results.
#include "../case.h"

struct Value { uint32_t number; uint8_t depth; };
struct Reader { const uint32_t *at, *end; };

static struct Value sum(struct Reader *reader, uint8_t depth);

static struct Value atom(struct Reader *reader, uint8_t depth) {
  if (reader->at == reader->end) return (struct Value){1, depth};
  uint32_t token = *reader->at++;
  return token % 3 ? (struct Value){token >> 8, depth} : sum(reader, depth + 1);
}

__attribute__((noinline)) static struct Value product(struct Reader *reader, uint8_t depth) {
  struct Value total = atom(reader, depth);
  while (reader->at != reader->end && *reader->at & 16) total.number *= atom(reader, depth).number | 1;
  return total;
}

__attribute__((noinline)) static struct Value sum(struct Reader *reader, uint8_t depth) {
  struct Value left = product(reader, depth), right = product(reader, depth);
  return (struct Value){left.number + 3 * right.number, left.depth > right.depth ? left.depth : right.depth};
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  struct Reader reader = {in, in + 16};
  struct Value value = sum(&reader, 0);
  out[0] = value.number;
  out[1] = value.depth;
  out[2] = product(&reader, 5).number;
}
