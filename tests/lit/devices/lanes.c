// Lanes follow the local index, and reconverge, only where the shader has made sure of it.
// REQUIRES: current-glslang
// DEFINE: %{compile} = %unpoint compile %s -o %t.spv --reflect %t.json 2> %t.log
// DEFINE: %{check} = spirv-val --target-env vulkan1.1 %t.spv && spirv-dis %t.spv -o %t.s && cat %t.log %t.s %t.json | FileCheck %s
#include <unpoint/gpu.h>

// RUN: %{compile} --entry tiles --subgroup-size 32 && %{check} --check-prefix=TILES --implicit-check-not=BuiltIn{{.}}LocalInvocationId
// TILES: LocalSize 64 1 1
// TILES: BuiltIn SubgroupId
// TILES: "workgroup_size": [
// TILES-NEXT: 8,
// No device promises full subgroups that do not divide the workgroup.
// RUN: %{compile} --entry tiles --subgroup-size 128 && %{check} --check-prefix=MEMORY
// MEMORY-NOT: GroupNonUniform
// MEMORY: OpControlBarrier
UNPOINT_KERNEL UNPOINT_WORKGROUP_SIZE(8, 8) UNPOINT_SUBGROUP_SIZE(4) void tiles(uint32_t *y) {
  y[unpoint_local_index()] = unpoint_subgroup_shuffle(unpoint_local_index(), unpoint_subgroup_lane() ^ 1);
}

// RUN: %{compile} --entry parted --features subgroups && %{check} --check-prefix=MEMORY
// RUN: FileCheck %s --check-prefix=WARNED < %t.log
// RUN: %unpoint compile %s --entry parted --features subgroups -o %t.wgsl 2>&1 | FileCheck %s --check-prefix=WARNED
// RUN: %{compile} --entry parted --features subgroups,reconvergence && %{check} --check-prefix=TOLD --implicit-check-not=warning
// TOLD: OpExecutionMode %parted MaximallyReconvergesKHR
// TOLD: OpGroupNonUniformIAdd
// RUN: %unpoint compile %s --entry parted --features all -o %t.glsl
// RUN: %glslang --target-env vulkan1.1 -S comp %t.glsl -o %t.spv && %{check} --check-prefix=GLSL
// GLSL: MaximallyReconvergesKHR
// WARNED: lanes.c:[[@LINE+1]]:{{.*}} warning: 'parted' exchanges through memory
UNPOINT_KERNEL void parted(uint32_t *y) {
  if (y[unpoint_global_id(0)]) y[unpoint_global_id(0)] = unpoint_subgroup_reduce(add, 1u);
}
