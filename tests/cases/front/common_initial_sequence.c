// Two structs in a union share the members that both start with, through whichever pointer they are reached.
#include "../case.h"

struct Leaf { uint32_t kind; };
struct Branch { uint32_t kind, count; };
union Node { struct Leaf leaf; struct Branch branch; };

static __attribute__((noinline)) uint32_t change(struct Leaf *leaf, const struct Branch *branch, uint32_t kind) {
  const uint32_t before = branch->kind;
  leaf->kind = kind;
  return before ^ branch->kind;
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  union Node nodes[2] = {{{in[0]}}, {{in[1]}}};
  out[0] = change(&nodes[in[2] % 2].leaf, &nodes[in[3] % 2].branch, in[4]);
}
