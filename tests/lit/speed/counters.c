// RUN: %unpoint compile %s --entry striding -o %t.wgsl && FileCheck %s --check-prefix=STRIDING < %t.wgsl
// RUN: %unpoint compile %s --entry unindexed -o %t.wgsl && FileCheck %s --check-prefix=UNINDEXED < %t.wgsl
#include <stddef.h>
#include <unpoint/gpu.h>

// A counter that indexes a buffer fits in a word, and so does its sum with the grid's size.
// STRIDING: for (var i = global_id.x; i < params.count; i += {{.*}}) {
void striding(float *y, uint32_t count) {
  for (size_t i = unpoint_global_id(0); i < count; i += unpoint_global_size(0)) y[i] *= 2;
}

// This one may pass 2^32, so it keeps a carry.
// UNINDEXED-NOT: for (
void unindexed(uint32_t *out, uint32_t count, uint32_t step) {
  for (size_t i = unpoint_global_id(0); i < count; i += step) *out = *out * 3 + i;
}
