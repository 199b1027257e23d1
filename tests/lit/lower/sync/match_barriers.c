// Barriers in the two arms of a divergent branch need the scheduler.
// RUN: %unpoint compile %s -o %t.spv --print-after match-barriers 2>&1 | FileCheck %s
#include <unpoint/gpu.h>

// CHECK: !unpoint.needs_scheduler
UNPOINT_KERNEL void k(volatile unsigned *y) {
  if (unpoint_local_id(0) % 2) {
    y[0] = 1;
    unpoint_barrier();
    y[1] += 1;
  } else {
    unpoint_barrier();
    y[2] = y[0];
  }
}
