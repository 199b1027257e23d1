// A loop that waits yields in each iteration, and needs the scheduler.
// RUN: %unpoint compile %s -o %t.spv --print-after yield-in-waits 2>&1 | FileCheck %s
#include <unpoint/gpu.h>

// CHECK: call void @unpoint.trap
// CHECK: call void @unpoint.yield()
// CHECK: !unpoint.needs_scheduler
UNPOINT_KERNEL void k(unsigned *flag) {
  while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE)) {}
}
