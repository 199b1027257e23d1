// Loops that use atomics but wait for no one get neither a barrier nor a trap.
// RUN: %unpoint compile %s -o %t.spv && spirv-dis %t.spv | FileCheck %s
// RUN: %unpoint compile %s -O0 -o %t.spv && spirv-dis %t.spv | FileCheck %s
// CHECK-NOT: {{OpControlBarrier|status}}
// Those that nothing bounds get only a trap.
// RUN: %unpoint compile %s -DUNBOUNDED -o %t.spv && spirv-dis %t.spv | not grep OpControlBarrier
// RUN: %unpoint compile %s -DUNBOUNDED -O0 -o %t.spv && spirv-dis %t.spv | not grep OpControlBarrier
#include <stdatomic.h>
#include <unpoint/gpu.h>

#define ID unpoint_global_id(0)

UNPOINT_KERNEL void multiply(atomic_uint *word) {
  unsigned seen = *word;
  while (!atomic_compare_exchange_weak(word, &seen, seen * 3)) {}
}

UNPOINT_KERNEL void maximum(_Atomic float *word, float value) {
  float seen = *word;
  while (seen < value && !atomic_compare_exchange_weak(word, &seen, value)) {}
}

UNPOINT_KERNEL void by_old_value(unsigned *word) {
  unsigned old = *word, assumed;
  do {
    assumed = old;
    old = __sync_val_compare_and_swap(word, assumed, assumed * 3 + 1);
  } while (old != assumed);
}

UNPOINT_KERNEL void reload(volatile unsigned *word) {
  unsigned old;
  do old = *word;
  while (__sync_val_compare_and_swap(word, old, old * 3) != old);
}

UNPOINT_KERNEL void narrow(atomic_uchar *byte) {
  unsigned char seen = byte[ID];
  while (!atomic_compare_exchange_weak(&byte[ID], &seen, seen * 3)) {}
}

UNPOINT_KERNEL void push(atomic_uint *head, unsigned *links) {
  unsigned top = *head;
  do links[ID] = top;
  while (!atomic_compare_exchange_weak(head, &top, ID));
}

UNPOINT_KERNEL void queue(atomic_uint *next, unsigned *out, unsigned count) {
  for (unsigned item; (item = (*next)++) < count;) out[item] = ID;
}

UNPOINT_KERNEL void poll_by_update(atomic_uint *stop, unsigned *out, unsigned count) {
  unsigned sum = 0;
  for (unsigned index = 0; index < count && !atomic_fetch_or(stop, 0); index++) sum = sum * 31 + index;
  out[ID] = sum;
}

UNPOINT_KERNEL void poll_in_strides(atomic_uint *stop, unsigned *out, unsigned count, unsigned stride) {
  for (unsigned index = ID; index < count && !*stop; index += stride) out[index] *= 3;
}

UNPOINT_KERNEL void poll_along_array(atomic_uint *stop, unsigned *out, unsigned count) {
  for (unsigned *at = out; at != out + count && !*stop; at++) *at *= 3;
}

#ifdef UNBOUNDED
UNPOINT_KERNEL void insert(unsigned *keys, atomic_uint *counts, unsigned key) {
  unsigned slot = key % 1024, old;
  while ((old = __sync_val_compare_and_swap(&keys[slot], 0, key)) && old != key) slot = (slot + 1) % 1024;
  counts[slot]++;
}

UNPOINT_KERNEL void find_root(atomic_uint *parents) {
  unsigned node = ID;
  for (unsigned parent; (parent = parents[node]) != node;) node = parent;
  parents[ID] = node;
}
#endif

UNPOINT_KERNEL void search(atomic_uint *found, const unsigned *items) {
  for (unsigned index = 1; index < items[0] && !*found; index++)
    if (items[index] == ID) *found = index;
}
