// An atomic is relaxed wherever no program could tell. Elsewhere it gets fences, which WGSL lacks.
// RUN: %unpoint compile %s -o %t.wgsl
// RUN: %unpoint compile %s -O0 --entry count --entry append --entry beside_barrier -o %t.wgsl
// RUN: %unpoint compile %s -o %t.spv && spirv-dis %t.spv | not grep OpMemoryBarrier
// RUN: %exits 1 %unpoint compile %s -DORDERED -o %t.wgsl | FileCheck %s
// RUN: %text-targets %s %t --entry histogram
// RUN: %unpoint compile %s -DORDERED --entry message --target msl -o - | FileCheck %s --check-prefix=MSL
// MSL: #if __METAL_VERSION__ < 320
// MSL: device coherent(device) uint* data
// MSL: metal::atomic_thread_fence(
#include <stdatomic.h>
#include <unpoint/gpu.h>

#define ID unpoint_global_id(0)

#ifndef ORDERED
UNPOINT_KERNEL void count(atomic_uint *bins, uint32_t *keys) {
  for (uint32_t i = ID; i < 1000; i += 64) bins[keys[i]++]++;
}

UNPOINT_KERNEL void append(atomic_uint *ends, uint32_t *lists, const uint32_t *keys) { lists[ends[keys[ID]]++] = ID; }

UNPOINT_KERNEL void queue(atomic_uint *next, uint32_t *items, uint32_t count) {
  for (uint32_t item; (item = (*next)++) < count;) items[item] *= 3;
}

UNPOINT_KERNEL void maximum(_Atomic float *most, const float *values) {
  float seen = *most;
  while (seen < values[ID] && !atomic_compare_exchange_weak(most, &seen, values[ID])) {}
}

UNPOINT_KERNEL void histogram(atomic_uint *bins, const uint32_t *keys, uint32_t count) {
  UNPOINT_WORKGROUP atomic_uint own[256];
  for (uint32_t bin = unpoint_local_id(0); bin < count; bin += 64) own[bin] = 0;
  unpoint_barrier();
  for (uint32_t i = ID; i < 1000; i += 64) own[keys[i]]++;
  unpoint_barrier();
  for (uint32_t bin = unpoint_local_id(0); bin < count; bin += 64) bins[bin] += own[bin];
}

UNPOINT_KERNEL void reserve(atomic_uint *end, uint32_t *list) {
  UNPOINT_WORKGROUP uint32_t start;
  if (unpoint_local_id(0) == 0) start = atomic_fetch_add(end, 64);
  unpoint_barrier();
  list[start + unpoint_local_id(0)] = ID;
}

UNPOINT_KERNEL void beside_barrier(uint32_t *y) {
  y[ID] = ID;
  atomic_thread_fence(memory_order_acq_rel);
  unpoint_barrier();
  y[64 + ID] = y[63 - ID];
}

UNPOINT_KERNEL void beside_barrier_before_ticket(atomic_uint *end, uint32_t *list) {
  UNPOINT_WORKGROUP uint32_t tile[64];
  tile[unpoint_local_id(0)] = list[0];
  atomic_thread_fence(memory_order_acq_rel);
  unpoint_barrier();
  list[1 + atomic_fetch_add_explicit(end, 1, memory_order_relaxed)] = tile[63 - unpoint_local_id(0)];
}
#else
UNPOINT_KERNEL void message(atomic_uint *flag, uint32_t *data) {
  if (ID == 0) {
    data[0] = 1;
    // CHECK: orderings.c:[[@LINE+1]]:{{.*}} error: the wgsl target has only relaxed atomics
    *flag = 1;
  } else if (*flag) {
    data[ID] = data[0];
  }
}

UNPOINT_KERNEL void stores_then_loads(atomic_uint *flags, uint32_t *seen) {
  // CHECK: orderings.c:[[@LINE+1]]:{{.*}} error: the wgsl target has only relaxed atomics
  flags[ID] = 1;
  seen[ID] = flags[ID ^ 1];
}

UNPOINT_KERNEL void two_stores(atomic_uint *words) {
  // CHECK: orderings.c:[[@LINE+1]]:{{.*}} error: the wgsl target has only relaxed atomics
  words[ID] = 1;
  words[ID ^ 1] = 2;
}

UNPOINT_KERNEL void last_group_sums(atomic_uint *done, uint32_t *parts) {
  UNPOINT_WORKGROUP uint32_t ticket;
  parts[ID] = ID;
  unpoint_barrier();
  // CHECK: orderings.c:[[@LINE+1]]:{{.*}} error: the wgsl target has only relaxed atomics
  if (unpoint_local_id(0) == 0) ticket = (*done)++;
  unpoint_barrier();
  if (ticket == unpoint_group_count(0) - 1) parts[ID] += parts[unpoint_local_id(0)];
}

UNPOINT_KERNEL void floats_in_turn(atomic_uint *turn, _Atomic float *sum, const float *terms) {
  // CHECK: orderings.c:[[@LINE+1]]:{{.*}} error: the wgsl target has only relaxed atomics
  if (*turn != ID) return;
  __c11_atomic_fetch_add(sum, terms[ID], memory_order_relaxed);
  *turn = ID + 1;
}

UNPOINT_KERNEL void third_watches(atomic_uint *flag, atomic_uint *sum, uint32_t *neverTwo) {
  if (ID == 0) atomic_fetch_add_explicit(sum, 1, memory_order_relaxed);
  // CHECK: orderings.c:[[@LINE+1]]:{{.*}} error: the wgsl target has only relaxed atomics
  if (ID < 2 && atomic_fetch_add(flag, 1) && ID == 1) atomic_fetch_add_explicit(sum, 2, memory_order_relaxed);
  if (ID == 2) *neverTwo = atomic_load_explicit(sum, memory_order_relaxed);
}

UNPOINT_KERNEL void words_across_barriers(atomic_uint *flags, uint32_t *seen) {
  atomic_uint *own = flags + unpoint_local_id(0);
  // CHECK: orderings.c:[[@LINE+1]]:{{.*}} error: the wgsl target has only relaxed atomics
  if (ID == 0) *own = 1;
  unpoint_barrier();
  if (ID == 1) *own = 1;
  if (ID == 65) seen[1] = *own;
  unpoint_barrier();
  if (ID == 64) seen[0] = *own;
}
#endif
