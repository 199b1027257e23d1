// The markers that held operations in their loops go once control flow is final.
// RUN: %unpoint compile %s -o %t.spv --subgroup-size 8 --quirks none --print-after settle-subgroups 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='call void @unpoint.reconverge'
#include <unpoint/gpu.h>
#include <unpoint/subgroup.h>

// CHECK: define void @k()
UNPOINT_KERNEL void k(unsigned *y) {
  for (unsigned i = 0;; i++) {
    if (i == unpoint_local_id(0)) {
      y[i] = unpoint_subgroup_reduce(add, 1u);
      break;
    }
  }
}
