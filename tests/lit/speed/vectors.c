// RUN: %unpoint compile %s -o %t.wgsl && FileCheck %s < %t.wgsl
#include <stddef.h>
#include <unpoint/gpu.h>

// CHECK: whole: array<vec4f>
// CHECK: three_written: array<f32>
// CHECK: source: array<vec4f>
// The buffer may end after the fifth word.
// CHECK: five_read: array<f32>
UNPOINT_KERNEL void k(float *whole, float *three_written, const float *source, const float *five_read) {
  const size_t at = 8 * (size_t)unpoint_global_id(0);
  for (int i = 0; i < 4; i++) whole[at + i] = source[at + i] * five_read[at + i] + five_read[at + 4] + source[at + 7];
  for (int i = 0; i < 7; i++) three_written[at + i] = i;
}
