// A workaround costs only the targets that can meet its driver, and --quirks drops it.
// RUN: %unpoint compile %s --target glsl -o - | FileCheck %s --check-prefix=ALL
// RUN: %unpoint compile %s --target glsl --quirks none -o - | FileCheck %s --check-prefix=NONE
// RUN: %unpoint compile %s --target msl -o - | FileCheck %s --check-prefix=NONE
// RUN: %unpoint compile %s --target glsl --quirks loop_exits -o - | FileCheck %s --check-prefix=ONE --implicit-check-not=65536
// ALL-DAG: + zero
// ALL-DAG: while (!done)
// ALL-DAG: 65536.0
// NONE-NOT: {{zero|done|65536}}
// ONE: while (!done)

// RUN: %exits 2 %unpoint compile %s --quirks shy -o %t.spv | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: unknown quirk 'shy': expected loop_exits,
// RUN: %unpoint devices | FileCheck %s --check-prefix=LISTED
// LISTED: quirks: loop_exits unsigned_to_float level_offsets{{$}}
#include <unpoint/gpu.h>

__attribute__((noinline)) static uint32_t backwards(const uint32_t *x, uint32_t from, uint32_t count) {
  uint32_t hash = 0;
  for (uint32_t i = from; i < count; i -= 3) hash = hash * 3 + x[i];
  return hash;
}

UNPOINT_KERNEL void k(float *y, const uint32_t *x) {
  uint32_t i = unpoint_global_id(0), found;
  do found = x[i++];
  while (found & 1);
  y[i] = found + backwards(x, 7, 8) + backwards(x, 20, 30);
}
