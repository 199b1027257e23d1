// A trap claims the status buffer, and returns.
// RUN: %unpoint compile %s -o %t.spv --print-after lower-traps 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='call void @unpoint.trap'
#include <unpoint/gpu.h>

// CHECK: @status = external global
// CHECK: @unpoint.atomic_{{.*}}@status
UNPOINT_KERNEL void k(int *y) {
  if (*y < 0) __builtin_trap();
  *y = 1;
}
