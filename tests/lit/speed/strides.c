// RUN: %unpoint compile %s -o %t.wgsl && FileCheck %s --implicit-check-not=atomic < %t.wgsl
#include <stddef.h>
#include <unpoint/gpu.h>

// The index shows that the four bytes share a word.
// CHECK: pixels[{{.*}}] =
UNPOINT_KERNEL void fill(uint8_t *pixels, uint32_t width, uint32_t value) {
  const size_t at = ((size_t)unpoint_global_id(1) * width + unpoint_global_id(0)) * 4;
  for (int channel = 0; channel < 4; channel++) pixels[at + channel] = value * channel;
}
