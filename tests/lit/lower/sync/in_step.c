// Where those that have not finished reach each barrier together, the kernel keeps its own loops and barriers.
// RUN: %unpoint compile %s -o %t.wgsl --print-after schedule-invocations 2>&1 | FileCheck %s
// CHECK-NOT: phase
// CHECK: @unpoint.barrier
// CHECK-NOT: phase

// RUN: %unpoint compile %s -DPARTS --entry parts -o %t.wgsl --print-after schedule-invocations 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PARTS
// PARTS: call void @unpoint.barrier
// PARTS-NEXT: switch i32 %phase
// PARTS-NOT: call void @unpoint.barrier
#include <assert.h>
#include <unpoint/gpu.h>

#define ME unpoint_local_id(0)
UNPOINT_WORKGROUP unsigned cells[64];

__attribute__((noinline)) static unsigned rotate(unsigned value) {
  assert(value != 77);
  cells[ME] = value;
  unpoint_barrier();
  value = cells[(ME + 1) % 64];
  unpoint_barrier();
  return value;
}

// The first loop leads straight into the second, whose counter is the same however many turns each took.
UNPOINT_KERNEL void loop_after_loop(unsigned *out, unsigned count) {
  for (unsigned at = ME; at < count; at += 64) cells[ME] += out[at];
  for (unsigned stride = count; stride; stride /= 2) {
    unpoint_barrier();
    if (ME < stride) cells[ME] += cells[ME + stride];
  }
  out[ME] = cells[ME];
}

UNPOINT_KERNEL void early_return(unsigned *out, unsigned count) {
  if (ME >= count) {
    out[ME] = 0;
    return;
  }
  out[ME] = rotate(out[ME]);
}

UNPOINT_KERNEL void bound_in_buffer(unsigned *out) {
  unsigned value = ME;
  for (unsigned turn = 0; turn < out[64 + unpoint_group_id(0)]; turn++) value = rotate(value);
  out[ME] = rotate(value);
}

UNPOINT_KERNEL void own_bound(unsigned *out) {
  unsigned value = ME;
  for (unsigned turn = 0; turn < out[ME]; turn++) value = rotate(value);
  out[ME] = value;
}

#ifdef PARTS
UNPOINT_KERNEL void parts(unsigned *out) { out[ME] = rotate(ME & 1 ? rotate(1) : 2); }
#endif
