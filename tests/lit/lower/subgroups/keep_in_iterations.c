// An operation before `break` stays in its loop, whose exit gets a marker.
// RUN: %unpoint compile %s -o %t.spv --subgroup-size 8 --quirks none --print-after keep-in-iterations 2>&1 \
// RUN:   | FileCheck %s
#include <unpoint/gpu.h>
#include <unpoint/subgroup.h>

// CHECK: call void @unpoint.reconverge()
UNPOINT_KERNEL void k(unsigned *y) {
  for (unsigned i = 0;; i++) {
    if (i == unpoint_local_id(0)) {
      y[i] = unpoint_subgroup_reduce(add, 1u);
      break;
    }
  }
}
