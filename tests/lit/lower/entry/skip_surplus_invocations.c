// With an exact grid, an invocation compares its id with the host's size before it does anything.
// RUN: %unpoint compile %s -o %t.spv --exact-grid --print-after skip-surplus-invocations 2>&1 | FileCheck %s
#include <unpoint/gpu.h>

// CHECK: define void @k()
// CHECK: load i32, ptr {{.*}}@params
// CHECK: br i1
// CHECK: store i32 7
UNPOINT_KERNEL void k(int *y) { *y = 7; }
