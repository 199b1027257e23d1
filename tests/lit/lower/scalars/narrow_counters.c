// A 64-bit counter that a 32-bit number bounds is counted in 32 bits.
// RUN: %unpoint compile %s -o %t.spv --print-after narrow-counters 2>&1 | FileCheck %s --implicit-check-not='phi i64'
#include <unpoint/gpu.h>

// CHECK: phi i32
UNPOINT_KERNEL void k(int *y, unsigned n) {
  for (unsigned long i = 0; i < n; i++) y[i] = y[i + 1];
}
