// Discards and traps.
// RUN: %all-targets %s %t spirv,wgsl
// RUN: FileCheck %s < %t.wgsl
// RUN: tr -d ' \n' < %t.spirv.json | FileCheck %s --check-prefix=JSON
// RUN: %all-targets %s %t.O0 spirv -O0
#include <assert.h>
#include <unpoint/gpu.h>
#include <unpoint/texture.h>

// CHECK-LABEL: fn at_once(
// CHECK:       dpdx(
// CHECK:       if
// CHECK-NEXT:    discard;
// CHECK-NEXT:    return output;
UNPOINT_FRAGMENT float at_once(UNPOINT_IN float value) {
  const float slope = unpoint_dfdx(value);
  if (value < 0) unpoint_discard();
  return slope;
}

// The neighbours still need this invocation, so it goes on without writing.
// CHECK-LABEL: fn deferred(
// CHECK:       is_discarded = 1u;
// CHECK:       dpdx(
// CHECK:       if is_discarded == 0u {
// CHECK-NEXT:    atomicAdd(
// CHECK:       if is_discarded
// CHECK:       discard;
UNPOINT_FRAGMENT float deferred(UNPOINT_IN float value, unsigned *count) {
  if (value < 0) unpoint_discard();
  const float slope = unpoint_dfdx(value);
  return slope + __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
}

// The derivative comes before the discard in the text, but after it in the next iteration.
// CHECK-LABEL: fn in_loop(
// CHECK:       is_discarded_2 = 1u;
UNPOINT_FRAGMENT float in_loop(UNPOINT_IN float value, int turns) {
  for (int turn = 0; turn < turns; turn++) {
    value += unpoint_dfdy(value);
    if (value < 0) unpoint_discard();
  }
  return value;
}

__attribute__((noinline)) static float positive(float value) {
  if (value < 0) unpoint_terminate();
  return value;
}

// Ending is no trap, so nothing is recorded even though this stage writes.
// CHECK-LABEL: fn positive(
// CHECK:         discard;
// CHECK-LABEL: fn ends(
// CHECK:       if trap_site != 0u {
// CHECK-NEXT:    return output;
// JSON:        "name":"ends"
// JSON-SAME:   "internal":[],"traps":[]
UNPOINT_FRAGMENT float ends(UNPOINT_IN float value, float *last) { return *last = positive(value); }

// CHECK-LABEL: fn vertex_traps(
// CHECK:       output.position = vec4f(0.0, 0.0, 0.0, 0.0);
// JSON-SAME:   "name":"vertex_traps"
// JSON-SAME:   "internal":[],"traps":[]
UNPOINT_VERTEX unpoint_float4 vertex_traps(UNPOINT_IN unpoint_float4 at) {
  assert(at[3] > 0);
  return at;
}

// CHECK-LABEL: fn quiet_trap(
// CHECK:       discard;
// JSON-SAME:   "name":"quiet_trap"
// JSON-SAME:   "internal":[],"traps":[]
UNPOINT_FRAGMENT float quiet_trap(UNPOINT_IN float value) {
  assert(value > 0);
  return value;
}

// The record is written around the body, which gets its input and gives its output through variables.
// CHECK-LABEL: fn recorded_trap(
// CHECK:       = input.value;
// CHECK:       unpoint_compare_exchange_status(
// CHECK:       discard;
// CHECK:       output.color =
// JSON-SAME:   "name":"recorded_trap"
// JSON-SAME:   "internal":[{"role":"status","set":1,"binding":1
UNPOINT_FRAGMENT float recorded_trap(UNPOINT_IN float value, float *last) {
  assert(value > 0);
  return *last = value;
}

static float folded(float value) { return value < 1 ? value : folded(value / 2) * folded(value / 3); }

// A correct program may run into a limit, so that is recorded even in a stage that writes nothing.
// JSON-SAME:   "name":"deep_fragment"
// JSON-SAME:   "internal":[{"role":"status","set":1,"binding":0
// JSON-SAME:   raise--max-recursion
UNPOINT_FRAGMENT float deep_fragment(UNPOINT_IN float value) { return folded(value); }

// An invocation that only helps with derivatives gets anything from an atomic, and must not retry for ever.
// CHECK-LABEL: fn retries(
// CHECK:       coverage == 0u
// JSON-SAME:   "name":"retries"
// JSON-SAME:   "sample_mask"
UNPOINT_FRAGMENT float retries(UNPOINT_IN float value, float *sum) {
  return __atomic_fetch_add(sum, value, __ATOMIC_RELAXED);
}
