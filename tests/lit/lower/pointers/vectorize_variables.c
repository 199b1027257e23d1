// Four neighbouring words that are written together become one vector.
// RUN: %unpoint compile %s -o %t.spv --print-after vectorize-variables 2>&1 | FileCheck %s
#include <unpoint/gpu.h>

// CHECK: @y = external global [0 x <4 x float>]
UNPOINT_KERNEL void k(float *y, float value) {
  float *own = y + 4 * unpoint_global_id(0);
  own[0] = value, own[1] = 2 * value, own[2] = 3 * value, own[3] = 5 * value;
}
