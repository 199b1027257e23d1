// The built-ins that only some targets have. The others refuse each by name, but only if it is read.
// RUN: %unpoint compile %s -o %t.spv --verify-each && spirv-val --target-env vulkan1.1 %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=SPIRV
// RUN: %unpoint compile %s -o %t.vert.glsl --entry everything && %glslang --target-env vulkan1.1 %t.vert.glsl -o %t.spv
// RUN: %unpoint compile %s -o %t.frag.glsl --entry samples && %glslang --target-env vulkan1.1 %t.frag.glsl -o %t.spv
// RUN: %exits 1 %unpoint compile %s -o %t.wgsl | FileCheck %s --check-prefixes=WGSL,NO-DRAW --implicit-check-not=error:
// RUN: %exits 1 %unpoint compile %s -o %t.hlsl | FileCheck %s --check-prefixes=HLSL,NO-DRAW --implicit-check-not=error:
// RUN: %exits 1 %unpoint compile %s -o %t.metal | FileCheck %s --check-prefixes=MSL,NO-DRAW --implicit-check-not=error:
// RUN: %all-targets %s %t hlsl,msl -DCOMMON
// RUN: cat %t.hlsl %t.metal | FileCheck %s --check-prefix=COMMON
#include <unpoint/gpu.h>
#include <unpoint/texture.h>

#ifdef COMMON
#define RARE(value) 0
#else
#define RARE(value) value
#endif

typedef struct {
  UNPOINT_POSITION unpoint_float4 at;
  UNPOINT_POINT_SIZE float size;
  UNPOINT_CLIP_DISTANCE float planes[2];
#ifndef COMMON
  // WGSL-DAG: built_ins.c:[[@LINE+2]]:{{.*}} error: 'culls' is the built-in cull_distance, which the wgsl target lacks
  // MSL-DAG:  error: 'culls' is the built-in cull_distance
  UNPOINT_CULL_DISTANCE float culls;
  // WGSL-DAG: error: 'layer' is the built-in layer
  // WGSL-DAG: error: 'viewport' is the built-in viewport_index
  UNPOINT_LAYER unsigned layer;
  UNPOINT_VIEWPORT_INDEX int viewport;
#endif
  UNPOINT_PER_SAMPLE float weight;
} Varyings;

// NO-DRAW-DAG: error: 'draw' is the built-in draw_index
// NO-DRAW-DAG: error: 'view' is the built-in view_index
// WGSL-DAG: error: 'base' is the built-in base_vertex
// HLSL-DAG: error: 'base' is the built-in base_vertex
UNPOINT_VERTEX Varyings everything(UNPOINT_VERTEX_INDEX unsigned index, UNPOINT_BASE_VERTEX int base,
                                   UNPOINT_BASE_INSTANCE int unread, UNPOINT_DRAW_INDEX unsigned draw,
                                   UNPOINT_VIEW_INDEX unsigned view, UNPOINT_VERTEX_INDEX unsigned again) {
  return (Varyings){.at = {index, RARE(base + draw + view), again, 1}, .size = 2, .planes = {1, index}};
}

typedef struct {
  unpoint_float4 color;
  UNPOINT_BLEND_SOURCE(1) unpoint_float4 factor;
  UNPOINT_SAMPLE_MASK unsigned mask;
} Targets;

typedef struct {
  float s, t;
} Inside;

// WGSL-DAG: error: 'inside' is the built-in point_coord
// HLSL-DAG: error: 'inside' is the built-in point_coord
// WGSL-DAG: error: 'samples' needs early depth tests, which the wgsl target lacks
UNPOINT_FRAGMENT UNPOINT_EARLY_DEPTH_TESTS Targets samples(Varyings in, UNPOINT_SAMPLE_INDEX unsigned sample,
                                                           UNPOINT_SAMPLE_MASK unsigned mask,
                                                           UNPOINT_PRIMITIVE_INDEX unsigned primitive,
                                                           UNPOINT_POINT_COORD Inside inside) {
  return (Targets){{in.weight, sample, primitive, RARE(inside.t)}, {in.size}, mask & 5};
}

// SPIRV-DAG: OpCapability SampleRateShading
// SPIRV-DAG: OpCapability DrawParameters
// SPIRV-DAG: OpCapability ShaderViewportIndexLayerEXT
// SPIRV:     OpExecutionMode %samples EarlyFragmentTests
// SPIRV-NOT: BaseInstance
// SPIRV:     OpDecorate %factor Index 1

// COMMON: float planes[2] : SV_ClipDistance;
// COMMON: float4 factor : SV_Target1;
// COMMON: [earlydepthstencil]
// COMMON: float planes {{\[\[}}clip_distance]] [2];
// COMMON: float4 factor {{\[\[}}color(0), index(1)]];
// COMMON: {{\[\[}}early_fragment_tests]]
