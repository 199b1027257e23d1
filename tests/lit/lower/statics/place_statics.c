// The dispatch shares a static that has an atomic access, and no other.
// RUN: %unpoint compile %s -o %t.spv --print-after place-statics 2>&1 | FileCheck %s --implicit-check-not=.statics
#include <unpoint/gpu.h>

// CHECK: @counter = {{.*}} section ".statics"
static unsigned counter = 5, own;

UNPOINT_KERNEL void k(unsigned *y) {
  own += y[1];
  y[0] = __atomic_fetch_add(&counter, own, __ATOMIC_RELAXED);
}
