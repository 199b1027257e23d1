// A function gets a copy for each buffer that is passed to it.
// RUN: %unpoint compile %s -o %t.spv --print-after clone-by-region 2>&1 | FileCheck %s
#include <unpoint/gpu.h>

// CHECK-COUNT-2: define internal {{.*}}@bump
__attribute__((noinline)) static void bump(int *p) { p[*p] += 1; }

UNPOINT_KERNEL void k(int *a, int *b) {
  bump(a);
  bump(b);
}
