// A wait that nothing in the workgroup ends is a trap, and one that cannot be scheduled is refused.
// RUN: %exits 1 %unpoint run %s --entry other_group --workgroup-size 4 --threads 4 --arg flag=zeros:4 \
// RUN:   | FileCheck %s --check-prefix=TRAP
// RUN: %exits 1 %unpoint compile %s --entry lanes -o %t.spv | FileCheck %s --check-prefix=LANES
// RUN: %exits 1 %unpoint compile %s --entry summed --differentiate reverse --of total --wrt total -o %t.spv | FileCheck %s --check-prefix=REVERSE
// RUN: %unpoint run %s --entry summed --workgroup-size 64 --threads 256 --arg lock=zeros:4 --arg total=zeros:4 --arg value=1.5 \
// RUN:   | FileCheck %s --check-prefix=SUM
// SUM: total{{.*}}384
#include <stdatomic.h>
#include <unpoint/gpu.h>

UNPOINT_KERNEL void other_group(atomic_uint *flag) {
  if (unpoint_group_id(0) == 1) *flag = 1;
  // TRAP: waits.c:[[@LINE+1]]:{{.*}} trapped: this loop waited 1048576 turns for another invocation
  while (!*flag) {}
}

UNPOINT_KERNEL void lanes(atomic_uint *lock, unsigned *out) {
  // LANES: waits.c:[[@LINE+1]]:{{.*}} error: this loop waits for another invocation, so its lanes cannot rejoin
  while (atomic_exchange(lock, 1)) {}
  unsigned ticket = out[0]++;
  *lock = 0;
  out[1] = unpoint_subgroup_reduce(add, ticket);
}

UNPOINT_KERNEL void summed(atomic_uint *lock, float *total, float value) {
  float sum = unpoint_subgroup_reduce(add, value);
  if (!unpoint_subgroup_elect()) return;
  // REVERSE: waits.c:[[@LINE+1]]:{{.*}} error: this loop waits for another invocation, which reverse mode
  while (atomic_exchange(lock, 1)) {}
  *total += sum;
  *lock = 0;
}
