// Replaces each block of 128 numbers with its running sums. Two pointers take turns over two workgroup arrays.
//
//   unpoint run examples/scan.c --threads 1024 --arg numbers=numbers.npy
#include <unpoint/gpu.h>

enum { BLOCK = 128 };

UNPOINT_WORKGROUP uint32_t front[BLOCK], back[BLOCK];

static void swap(uint32_t **a, uint32_t **b) {
  uint32_t *kept = *a;
  *a = *b;
  *b = kept;
}

UNPOINT_KERNEL UNPOINT_WORKGROUP_SIZE(BLOCK) void scan(uint32_t *numbers) {
  const uint32_t me = unpoint_local_id(0), i = unpoint_global_id(0), count = UNPOINT_LENGTH(numbers);
  uint32_t *sums = front, *next = back;
  sums[me] = i < count ? numbers[i] : 0;
  for (uint32_t reach = 1; reach < BLOCK; reach *= 2) {
    unpoint_barrier();
    next[me] = sums[me] + (me >= reach ? sums[me - reach] : 0);
    swap(&sums, &next);
  }
  if (i < count) numbers[i] = sums[me];
}
