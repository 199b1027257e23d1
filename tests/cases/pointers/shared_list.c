// All lanes follow one list in a buffer to its end, and what comes after a lane's exit must not be loaded.
#include "../case.h"

typedef struct Node {
  const struct Node *next;
  uint64_t value;
} Node;

void k(uint32_t *out, const uint32_t *in) {
  Node *nodes = (Node *)(out + 1024 * unpoint_group_id(0) + 512);
  const uint32_t me = unpoint_local_id(0);
  if (me < 8) nodes[me] = (Node){me < 7 ? &nodes[me + 1] : NULL, in[me]};
  unpoint_barrier();
  uint32_t sum = 0;
  for (const Node *node = nodes;; node = node->next) {
    if (!node) break;
    sum += node->value * in[9];
  }
  unpoint_barrier();
  if (me < 8) nodes[me].next = NULL;
  out[1024 * unpoint_group_id(0) + me] = sum;
}
