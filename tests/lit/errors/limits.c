// RUN: %exits 1 %unpoint compile %s --entry huge -o %t.spv 2>&1 | FileCheck %s --check-prefix=HUGE
// RUN: %exits 1 %unpoint compile %s --entry by_value -o %t.spv 2>&1 | FileCheck %s --check-prefix=VALUE
// RUN: %exits 1 %unpoint compile %s --entry wide_atomic -o %t.wgsl 2>&1 | FileCheck %s --check-prefix=WIDE
// RUN: %exits 1 %unpoint compile %s --entry ordered -o %t.wgsl 2>&1 | FileCheck %s --check-prefix=ORDERED
// RUN: %unpoint compile %s --entry ordered -o %t.spv

static int scratch[1 << 28];
// HUGE: limits.c:[[@LINE+2]]:{{.*}} error: 'huge', which needs 1073741824 bytes, exceeds the limit on private memory (4 MiB)
// HUGE: note: the largest variable is 'scratch'
void huge(int *out) { out[0] = scratch[out[1]]++; }

struct Large { int words[5000]; };
// VALUE: limits.c:[[@LINE+1]]:{{.*}} error: 'by_value' exceeds the limit on a kernel's values (16 KiB)
void by_value(int *out, struct Large large) { *out = large.words[*out]; }

// WIDE: limits.c:[[@LINE+1]]:{{.*}} error: this 64-bit atomic needs a lock, and the wgsl target has no fence
void wide_atomic(long *total) { total[1] = __atomic_fetch_add(total, 1, __ATOMIC_RELAXED); }

// ORDERED: limits.c:[[@LINE+1]]:{{.*}} error: the wgsl target has only relaxed atomics
void ordered(int *total) { total[1]++, total[2] = __atomic_fetch_add(total, 1, __ATOMIC_ACQ_REL); }
