// Forward mode multiplies the input's tangent by the slope, and stores the output's.
// RUN: %unpoint compile %s -o %t.spv --differentiate forward --of y --wrt x --print-after differentiate 2>&1 \
// RUN:   | FileCheck %s
#include <unpoint/gpu.h>

// CHECK: define void @k()
// CHECK: [[TANGENT:%.*]] = load float, ptr @d_x
// CHECK: fmul {{.*}}[[TANGENT]]
// CHECK: store float {{.*}}, ptr @d_y
UNPOINT_KERNEL void k(float *y, const float *x) { *y = 3 * *x; }
