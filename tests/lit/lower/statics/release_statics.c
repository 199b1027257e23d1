// Once placed, statics are no longer held.
// RUN: %unpoint compile %s -o %t.spv --print-after release-statics 2>&1 | FileCheck %s --implicit-check-not=llvm.used
#include <unpoint/gpu.h>

// CHECK: @counter =
static unsigned counter = 5, own;

UNPOINT_KERNEL void k(unsigned *y) {
  own += y[1];
  y[0] = __atomic_fetch_add(&counter, own, __ATOMIC_RELAXED);
}
