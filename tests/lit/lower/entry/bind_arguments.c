// A buffer becomes a variable, and a value a load from the parameter block.
// RUN: %unpoint compile %s -o %t.spv --print-after bind-arguments 2>&1 | FileCheck %s
#include <unpoint/gpu.h>

// CHECK: @y = external global [0 x i8], section ".buffer"
// CHECK: @params = external constant [8 x i8], section ".parameters"
// CHECK: define void @k()
// CHECK: load i32, ptr @params
// CHECK: load float, ptr getelementptr {{.*}}@params, i{{32|64}} 4)
UNPOINT_KERNEL void k(float *y, int i, float value) { y[i] = value; }
