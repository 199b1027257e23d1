// An operation under a divergent branch has the entry point lowered again, and one under a uniform branch does not.
// DEFINE: %{compile} = %unpoint compile %s -o %t.spv --subgroup-size 8
// RUN: %{compile} -DTEST='unpoint_local_id(0)' --print-after find-divergent-lanes 2>&1 | FileCheck %s
// RUN: %{compile} -DTEST='unpoint_group_id(0)' 2>&1 | count 0
// CHECK-COUNT-2: ; after find-divergent-lanes
// CHECK: warning: 'k' exchanges through memory, because its lanes may diverge
#include <unpoint/gpu.h>
#include <unpoint/subgroup.h>

UNPOINT_KERNEL void k(unsigned *y) {
  if (TEST % 3) *y = unpoint_subgroup_reduce(add, unpoint_local_id(0));
}
