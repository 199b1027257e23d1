// Shields are gone when the derivative is taken.
// RUN: %unpoint compile %s -o %t.spv --differentiate reverse --of 0 --wrt 1 --print-after drop-shields 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=unpoint.shield
#include <unpoint/gpu.h>

// CHECK: fcmp ogt float
UNPOINT_KERNEL void k(float *y, const float *x) { *y = x[0] > x[1] ? x[0] * x[0] : 0; }
