// HLSL cannot ask for the number of workgroups, so it comes from the parameter block.
// RUN: %unpoint compile %s -o %t.hlsl --print-after pass-group-count 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='call {{.*}}group_count'
#include <unpoint/gpu.h>

// CHECK: load i32, ptr {{.*}}@params
UNPOINT_KERNEL void k(unsigned *y) { *y = unpoint_group_count(1); }
