// Only the first use of an emulated double gets a warning, and the code is left as it is.
// RUN: %unpoint compile %s -o %t.spv --print-after warn-of-soft-doubles 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='warning:'
#include <unpoint/gpu.h>

UNPOINT_KERNEL void k(double *y) {
  // CHECK: fmul double
  // CHECK: warn_of_soft_doubles.c:[[@LINE+1]]:{{.*}} warning: {{.*}}double
  y[0] *= y[1];
  y[2] /= y[3];
}
