// What each combination of the source's demand and the user's flags compiles to.
// DEFINE: %{compile} = %unpoint compile %s --entry k -o %t.wgsl --reflect %t.json
// DEFINE: %{check} = cat %t.wgsl %t.json | FileCheck %s

// RUN: %{compile} && %{check} --check-prefix=MEMORY --implicit-check-not=subgroupAdd --implicit-check-not=required_sub
// RUN: %{compile} -DLANES=32 --features subgroups && %{check} --check-prefix=MEMORY --implicit-check-not=subgroupAdd
// MEMORY:     var<workgroup> lane_word0: array<f32, 64>;
// MEMORY-NOT: lane_word1
// MEMORY:     "features": [],
// MEMORY:     "subgroup_size": 32,

// RUN: %{compile} --features subgroups && %{check} --check-prefix=NATIVE --implicit-check-not='subgroup_size"' --implicit-check-not=Barrier
// RUN: %{compile} -DLANES=32 --subgroup-size 32 && %{check} --check-prefixes=NATIVE,STATED
// NATIVE:      enable subgroups;
// NATIVE-NEXT: diagnostic(off, subgroup_uniformity);
// NATIVE-NOT:  lane_word
// NATIVE:      subgroupAdd(
// NATIVE-NOT:  {{workgroupBarrier|subgroupAdd}}
// NATIVE:      "subgroups"
// STATED:      "required_subgroup_size": 32,

// RUN: %{compile} -DLANES=32 --subgroup-size 64 && %{check} --check-prefix=HALVES --implicit-check-not=lane_word
// HALVES-COUNT-2: subgroupAdd(
// HALVES:         "subgroup_size": 32,
// HALVES-NEXT:    "required_subgroup_size": 64,

// RUN: %{compile} -DLANES=32 --subgroup-size 8 && %{check} --check-prefix=BOTH
// BOTH: subgroupAdd(
// BOTH: workgroupBarrier()
// BOTH: "required_subgroup_size": 8,

// A kernel that only numbers its lanes needs neither memory nor the device's subgroups.
// RUN: %unpoint compile %s --entry numbers -o %t.wgsl && FileCheck %s --check-prefix=NUMBERS < %t.wgsl
// NUMBERS-NOT: {{workgroup[>B]|subgroup}}

// RUN: %unpoint compile %s --entry meets -o %t.glsl --subgroup-size 32 && FileCheck %s --check-prefix=OWN < %t.glsl
// RUN: %unpoint compile %s --entry meets -o %t.spv --subgroup-size 32 && spirv-val --target-env vulkan1.1 %t.spv
// RUN: %unpoint compile %s --entry meets -o %t.glsl --features subgroups && FileCheck %s --check-prefix=WIDE < %t.glsl
// OWN: subgroupBarrier();
// WIDE: {{ }}barrier();
#include <unpoint/gpu.h>

#ifdef LANES
UNPOINT_SUBGROUP_SIZE(LANES)
#endif
void k(float *data) {
  float *own = &data[unpoint_global_id(0)];
  *own = unpoint_subgroup_reduce(add, *own);
}

void numbers(unsigned *out) { out[unpoint_subgroup_lane()] = unpoint_subgroup_id(); }

void meets(int *data) {
  data[unpoint_subgroup_lane()] = 1;
  unpoint_subgroup_barrier();
  data[unpoint_subgroup_lane() + 64] = data[0];
}
