// RUN: %unpoint compile %s -o %t.wgsl && FileCheck %s < %t.wgsl
#include <unpoint/gpu.h>

struct Node {
  uint32_t left, right;
};

// Pointers into one buffer need only their offsets, so the stack has one word for each.
// CHECK:     array<u32, 24>
// CHECK-NOT: array<u32,
UNPOINT_KERNEL void count(uint32_t *total, const struct Node *nodes) {
  const struct Node *stack[24];
  stack[0] = nodes;
  for (int size = 1; size; ++*total) {
    const struct Node *node = stack[--size];
    if (node->left) stack[size++] = nodes + node->left;
    if (node->right) stack[size++] = nodes + node->right;
  }
}
