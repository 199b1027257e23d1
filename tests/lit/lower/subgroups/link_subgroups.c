// A sum over the subgroup gets a body from the library, which reaches the device's operation.
// RUN: %unpoint compile %s -o %t.spv --features subgroups --print-after link-subgroups 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='declare {{.*}}@unpoint_subgroup_add'
#include <unpoint/gpu.h>
#include <unpoint/subgroup.h>

// CHECK: define internal {{.*}}@unpoint_subgroup_add_u32
// CHECK: call i32 @unpoint.subgroup_add
UNPOINT_KERNEL void k(unsigned *y) { *y = unpoint_subgroup_reduce(add, unpoint_local_id(0)); }
