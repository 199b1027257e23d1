// RUN: not %unpoint compile %s -o %t.spv --entry recursive 2>&1 | FileCheck %s --check-prefix=RECURSIVE
// RUN: not %unpoint compile %s -o %t.spv --entry tangled 2>&1 | FileCheck %s --check-prefix=TANGLED
// RUN: not %unpoint compile %s -o %t.spv --entry wide 2>&1 | FileCheck %s --check-prefix=WIDE
// RUN: %exits 2 %unpoint compile %s -o %t.spv --entry plain --subgroup-size 24 2>&1 | FileCheck %s --check-prefix=FLAG
// RUN: not %unpoint run %s --entry plain --subgroup-size 32 --threads 1 --arg out=zeros:4 2>&1 \
// RUN:   | FileCheck %s --check-prefix=DEVICE
// FLAG: --subgroup-size must be a power of two up to 128, not 24
// DEVICE: the kernel was compiled for subgroups of 32 lanes, which SwiftShader{{.*}} lacks
#include <unpoint/gpu.h>

static int walk(int n) {
  // RECURSIVE: errors.c:[[@LINE+1]]:{{.*}} error: a recursive function cannot use subgroup operations
  return n < 2 ? n : unpoint_subgroup_reduce(max, walk(n - 1)) ^ walk(n - 2);
}

void recursive(int *out) { *out = walk(*out); }

// TANGLED: errors.c:[[@LINE+1]]:{{.*}} error: a function that uses subgroup operations cannot jump into a loop
void tangled(int *out) {
  if (out[unpoint_local_index()]) goto middle;
  do {
    out[0] = unpoint_subgroup_reduce(add, out[1]);
  middle:
    out[2] = unpoint_subgroup_reduce(max, out[3]);
  } while (out[4]--);
}

// WIDE: errors.c:[[@LINE+1]]:{{.*}} error: the subgroup size of 'wide' is not a power of two up to 32
UNPOINT_SUBGROUP_SIZE(64) void wide(int *out) {}

void plain(int *out) { *out = unpoint_subgroup_reduce(add, *out); }
