// Shared statics move into one internal buffer.
// RUN: %unpoint compile %s -o %t.spv --print-after gather-statics 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='section ".statics"'
#include <unpoint/gpu.h>

// CHECK: @statics = external global {{.*}} section ".buffer"
// CHECK: @unpoint.atomic_add{{.*}}@statics
static unsigned counter = 5, own;

UNPOINT_KERNEL void k(unsigned *y) {
  own += y[1];
  y[0] = __atomic_fetch_add(&counter, own, __ATOMIC_RELAXED);
}
