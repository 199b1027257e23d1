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
  // LANES: waits.c:[[@LINE+1]]:{{.*}} error: this loop waits for another invocation, so its lanes cannot reconverge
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

// A wait that looks like progress ends too.
// RUN: %exits 1 %unpoint run %s --entry polled --workgroup-size 2 --threads 2 --arg flag=zeros:4 --arg zero=0 \
// RUN:   | FileCheck %s --check-prefix=POLLED
UNPOINT_KERNEL void polled(atomic_uint *flag, unsigned zero) {
  // POLLED: waits.c:[[@LINE+1]]:{{.*}} trapped: atomic reads sent this loop round 16777216 times
  while (!atomic_fetch_add(flag, zero)) {}
}

// RUN: %exits 1 %unpoint run %s --entry ring --workgroup-size 2 --threads 2 --arg flags=zeros:32 \
// RUN:   | FileCheck %s --check-prefix=RING
UNPOINT_KERNEL void ring(atomic_uint *flags) {
  unsigned slot = 0;
  // RING: waits.c:[[@LINE+1]]:{{.*}} trapped: atomic reads sent this loop round
  while (!flags[slot]) slot = (slot + 1) % 8;
  flags[slot]++;
}

// RUN: %unpoint run %s --entry patient --threads 64 --arg lock=zeros:4 --arg total=zeros:4 \
// RUN:   | FileCheck %s --check-prefix=PATIENT
// PATIENT: total{{.*}} = 64
UNPOINT_KERNEL void patient(atomic_uint *lock, unsigned *total) {
  for (unsigned tries = 0; atomic_exchange(lock, 1); tries++) {
    if (tries == 4000000000) return;
    for (volatile unsigned pause = 0; pause < tries % 4; pause++) {}
  }
  ++*total;
  *lock = 0;
}

// A subgroup operation stays before a wait, though its result is used only after it.
// RUN: %unpoint run %s --entry sums_first --workgroup-size 16 --threads 16 --arg turn=zeros:4 --arg out=zeros:64 \
// RUN:   | FileCheck %s --check-prefix=FIRST
// FIRST: out{{.*}} = 120, 120,
UNPOINT_KERNEL UNPOINT_SUBGROUP_SIZE(16) void sums_first(atomic_uint *turn, unsigned *out) {
  const unsigned id = unpoint_global_id(0), sum = unpoint_subgroup_reduce(add, id);
  unpoint_barrier();
  while (*turn != 15 - id) {}
  ++*turn;
  out[id] = sum;
}

// Lanes that vote on going round stay together, so a subgroup operation may follow. So it may after a wide atomic's lock.
// RUN: %unpoint run %s --entry looks_back --workgroup-size 32 --threads 128 --arg next=zeros:4 --arg sums=zeros:128 --arg total=zeros:4 \
// RUN:   | FileCheck %s --check-prefix=BACK
// BACK: total{{.*}} = 128
UNPOINT_KERNEL UNPOINT_SUBGROUP_SIZE(32) void looks_back(atomic_uint *next, _Atomic uint64_t *sums, unsigned *total) {
  const unsigned place = unpoint_subgroup_reduce(add, unpoint_local_index() ? 0 : (*next)++);
  uint64_t before = 0;
  while (place && unpoint_subgroup_any(!(before = sums[place - 1]))) {}
  const unsigned sum = (unsigned)(before >> 32) + unpoint_subgroup_reduce(add, 1U);
  sums[place] = (uint64_t)sum << 32 | 1;
  if (place == 3 && !unpoint_local_index()) *total = sum;
}

// A loop that only reads a buffer keeps its lanes for a subgroup operation, and so can wait only for other workgroups.
// RUN: %unpoint run %s --entry follows --workgroup-size 32 --threads 128 --arg next=zeros:4 --arg sums=zeros:640 --arg total=zeros:4 --arg back=1 \
// RUN:   | FileCheck %s --check-prefix=BACK
// RUN: %exits 1 %unpoint run %s --entry follows --workgroup-size 32 --threads 32 --arg next=zeros:4 --arg sums=zeros:640 --arg total=zeros:4 --arg back=0 \
// RUN:   | FileCheck %s --check-prefix=OWN
UNPOINT_KERNEL UNPOINT_SUBGROUP_SIZE(32) void follows(atomic_uint *next, atomic_uint (*sums)[32], unsigned *total, unsigned back) {
  const unsigned lane = unpoint_local_index(), place = unpoint_subgroup_reduce(add, lane ? 0 : (*next)++);
  unsigned before = 0;
  // OWN: waits.c:[[@LINE+1]]:{{.*}} trapped: this loop waited
  while (place >= back && !(before = sums[place - back][lane])) {}
  sums[place][lane] = before + unpoint_subgroup_reduce(add, 1U);
  if (place == 3 && !lane) *total = sums[3][0];
}
