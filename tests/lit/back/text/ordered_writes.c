// A barrier must order two writes to a buffer that is never read. It need not order those that follow every barrier.
// RUN: %unpoint compile %s --entry overwrite -o %t.wgsl && FileCheck %s --check-prefix ORDERED < %t.wgsl
// RUN: %unpoint compile %s --entry count -o %t.wgsl && FileCheck %s --check-prefix ORDERED < %t.wgsl
// RUN: %unpoint compile %s --entry late -o %t.wgsl && FileCheck %s --implicit-check-not storageBarrier < %t.wgsl
// ORDERED: storageBarrier();
// CHECK: workgroupBarrier();
#include <unpoint/gpu.h>

void overwrite(uint32_t *out) {
  out[unpoint_local_id(0)] = 0;
  unpoint_barrier();
  out[unpoint_local_id(0) ^ 1] = 1;
}

void count(uint32_t *total) {
  if (unpoint_local_id(0) == 0) *total = 0;
  unpoint_barrier();
  __atomic_fetch_add(total, 1, __ATOMIC_RELAXED);
}

void late(uint32_t *out) {
  UNPOINT_WORKGROUP uint32_t shared[64];
  shared[unpoint_local_id(0)] = unpoint_global_id(0);
  unpoint_barrier();
  out[unpoint_global_id(0)] = shared[unpoint_local_id(0) ^ 1];
}
