// A recursive function may not reach a subgroup operation.
// RUN: %exits 1 %unpoint compile %s -o %t.spv --subgroup-size 8 --print-after refuse-convergent-recursion 2>&1 \
// RUN:   | FileCheck %s
#include <unpoint/gpu.h>
#include <unpoint/subgroup.h>

// CHECK: call {{.*}}@unpoint.unsupported
// CHECK: error: {{.*}}recursi
static unsigned sum(unsigned n) { return n ? unpoint_subgroup_reduce(add, sum(n - 1)) ^ sum(n / 2) : 1; }

UNPOINT_KERNEL void k(unsigned *y) { *y = sum(*y); }
