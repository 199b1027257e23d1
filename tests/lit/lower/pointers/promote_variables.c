// A small array with a run-time index becomes selects.
// RUN: %unpoint compile %s -o %t.spv --print-after promote-variables 2>&1 | FileCheck %s --implicit-check-not=alloca
#include <unpoint/gpu.h>

// CHECK: select i1
UNPOINT_KERNEL void k(int *y, unsigned i) {
  const int three[3] = {y[0], y[1], y[2]};
  y[3] = three[i];
}
