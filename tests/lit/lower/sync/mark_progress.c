// MSL is C++, so a loop that may rightly be endless gets a volatile access. One that must end costs nothing.
// RUN: %text-targets %s %t --entry may_miss_its_exit
// DEFINE: %{msl} = %unpoint compile %s --target msl -o - --verify-each --entry
// RUN: %{msl} has_no_exit | FileCheck %s
// RUN: %{msl} may_miss_its_exit | FileCheck %s
// RUN: %{msl} ends_with_loop | FileCheck %s
// RUN: %{msl} jumps_back | FileCheck %s
// RUN: %{msl} reads_volatile | FileCheck %s
// RUN: %{msl} must_end | not grep volatile
// RUN: %{msl} counts | not grep volatile
// RUN: %unpoint compile %s --target wgsl -o - --print-after mark-progress 2>&1 | not grep unpoint.progress
#include <unpoint/gpu.h>

// CHECK:      {{while|for}} (
// CHECK:      volatile bool
UNPOINT_KERNEL void has_no_exit(uint32_t *y) {
  if (*y)
    for (;;) {
    }
}

UNPOINT_KERNEL void may_miss_its_exit(uint32_t *y, uint32_t x) {
  while (1)
    if ((x *= x) == 1) break;
  *y = 1;
}

UNPOINT_KERNEL void ends_with_loop(uint32_t *y, uint32_t x) {
  for (;;) {
    if (x == 1) break;
    do x >>= 1;
    while (x > 100);
  }
  *y = 1;
}

UNPOINT_KERNEL void jumps_back(uint32_t *y, uint32_t x) {
again:
  if ((x *= x) != 1) goto again;
  *y = 1;
}

UNPOINT_KERNEL void reads_volatile(uint32_t *y, uint32_t x) {
  volatile uint32_t stays = x;
  while (stays) {
  }
  *y = 1;
}

UNPOINT_KERNEL void must_end(uint32_t *y, uint32_t x) {
  while (x != 1) x = y[x];
  *y = 1;
}

UNPOINT_KERNEL void counts(uint32_t *y, uint32_t count) {
  for (uint32_t i = 0;; ++i) {
    if (i >= count) break;
    y[i] = i;
  }
}
