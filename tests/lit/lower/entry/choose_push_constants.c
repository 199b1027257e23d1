// The pass changes only the interface: a block of 128 bytes is pushed, and a larger one is not.
// RUN: %unpoint compile %s -o %t.glsl --push-constants -DWORDS=32 --print-after choose-push-constants
// RUN: FileCheck %s < %t.glsl
// RUN: %unpoint compile %s -o %t.glsl --push-constants -DWORDS=33 && not grep push_constant %t.glsl
// CHECK: push_constant
#include <unpoint/gpu.h>

struct Values {
  int words[WORDS];
};

UNPOINT_KERNEL void k(int *y, struct Values values) { *y = values.words[WORDS - 1]; }
