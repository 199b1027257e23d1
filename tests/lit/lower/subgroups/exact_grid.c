// A partial workgroup leaves no gaps in the device's subgroups, even if their width is not known.
// `run` always knows the width, so this looks for the division that packs the invocations.
// RUN: %unpoint compile %s --entry sums --features subgroups --exact-grid -o %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=PACKED
// PACKED: OpUDiv
// RUN: %unpoint compile %s --entry plain --features subgroups --exact-grid -o %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=PLAIN
// PLAIN-NOT: OpUDiv
#include <unpoint/gpu.h>

UNPOINT_KERNEL UNPOINT_WORKGROUP_SIZE(8, 4) void sums(uint32_t *out) {
  out[unpoint_local_id(1)] = unpoint_subgroup_reduce(add, 1U);
}

UNPOINT_KERNEL UNPOINT_WORKGROUP_SIZE(8, 4) void plain(uint32_t *out) { out[unpoint_local_id(1)] = 1; }
