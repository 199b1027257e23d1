// `run` uses Vulkan as its validation layer demands. The layer prints each message with the rule's name.
// REQUIRES: lavapipe, validation-layer
// DEFINE: %{check} = FileCheck %s --implicit-check-not=VUID --implicit-check-not=Validation --implicit-check-not=SYNC-
// DEFINE: %{run} = %validated %unpoint run %s --arg y=zeros:4096 --threads 1024
#include <unpoint/gpu.h>

// RUN: %lavapipe %{run} --entry widest 2>&1 | %{check}
// RUN: %lavapipe %{run} --entry tiles --time 2>&1 | %{check}
// RUN: %lavapipe %{run} --entry numbers --push-constants --arg scale=3 2>&1 | %{check}
// RUN: %swiftshader %{run} --entry tiles 2>&1 | %{check}
// RUN: %swiftshader %{run} --entry numbers --arg scale=3 2>&1 | %{check}
// RUN: %examples/scene/model.py %t.scene
// RUN: %lavapipe %validated %unpoint run %examples/scene/scene.cpp -o %t.png --size 64,36 --arg camera=2,3.6,6.5,1.778 \
// RUN:   --vertex-buffer %t.scene/vertices.bin --indices %t.scene/indices.bin --arg tiles=%t.scene/tiles.png \
// RUN:   --arg casters=%t.scene/casters.bin 2>&1 | %{check}
// CHECK: {{llvmpipe|SwiftShader}}

// The layer is there.
// RUN: %lavapipe %validated env VK_LOADER_DEBUG=layer %unpoint devices 2>&1 | grep -q 'Insert instance layer.*validation'

UNPOINT_KERNEL UNPOINT_WORKGROUP_SIZE(1024) void widest(float *y) {
  y[unpoint_global_id(0)] = unpoint_subgroup_reduce(add, y[unpoint_global_id(0)] + 1);
}

UNPOINT_KERNEL UNPOINT_WORKGROUP_SIZE(2, 16) void tiles(uint32_t *y) {
  if (unpoint_local_id(1) % 3) y[unpoint_local_index()] = unpoint_subgroup_reduce(add, 1u);
}

UNPOINT_KERNEL void numbers(_Float16 *y, float scale) {
  y[unpoint_global_id(0)] = (_Float16)(scale / (float)(unpoint_global_id(0) + (double)scale)) * y[2047] + 1;
}
