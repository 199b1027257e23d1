// A pair of stages with what every target has: how each spells it, and what the reflection says.
// RUN: %all-targets %s %t all
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=SPIRV
// RUN: FileCheck %s --check-prefix=WGSL < %t.wgsl
// RUN: FileCheck %s --check-prefix=GLSL < %t.glsl
// RUN: FileCheck %s --check-prefix=HLSL < %t.hlsl
// RUN: FileCheck %s --check-prefix=MSL < %t.metal
// RUN: tr -d ' \n' < %t.spirv.json | FileCheck %s --check-prefix=JSON
// RUN: %unpoint inspect %s | FileCheck %s --check-prefix=INSPECT
// RUN: %all-targets %s %t.O0 spirv -O0
// RUN: %unpoint compile %s -o %t.flipped.wgsl --entry place --flip-y --reflect %t.json
// RUN: grep -E 'output.clip = vec4f\(.*, -' %t.flipped.wgsl && grep '"flip_y": true' %t.json
#include <unpoint/gpu.h>
#include <unpoint/texture.hpp>
using namespace unpoint;

struct Vec2 {
  float x, y;
};
struct Vertex {
  float position[3];
  Vec2 uv;
  short bones[2];
};
struct Varyings {
  UNPOINT_POSITION UNPOINT_INVARIANT float4 clip;
  UNPOINT_CENTROID Vec2 uv;
  int bone;
  UNPOINT_NO_PERSPECTIVE float fog;
};
struct Targets {
  float4 color;
  UNPOINT_LOCATION(2) unsigned id;
  UNPOINT_DEPTH float depth;
};

UNPOINT_VERTEX Varyings place(UNPOINT_IN Vertex vertex, UNPOINT_INSTANCE_INDEX int instance,
                              UNPOINT_VERTEX_INDEX unsigned unread, const Vec2 *shifts, float scale) {
  const Vec2 shift = shifts[instance];
  const float4 clip = {vertex.position[0] * scale + shift.x, vertex.position[1] + shift.y, vertex.position[2], 1};
  return {clip, vertex.uv, vertex.bones[1], vertex.position[2]};
}

UNPOINT_FRAGMENT Targets shade(const Varyings in, UNPOINT_FRONT_FACING bool isFront, const texture2d<float> &albedo,
                               const sampler &how, float cutoff) {
  const float4 color = albedo.sample(how, {in.uv.x, in.uv.y});
  if (color[3] < cutoff) unpoint_discard();
  return {isFront ? color : color * in.fog, unsigned(in.bone), in.clip[2] * in.clip[3]};
}

// SPIRV:     OpCapability Shader
// SPIRV-NOT: OpCapability
// SPIRV:     OpEntryPoint Vertex %place "place"
// SPIRV:     OpEntryPoint Fragment %shade "shade"
// SPIRV:     OpExecutionMode %shade OriginUpperLeft
// SPIRV:     OpExecutionMode %shade DepthReplacing
// SPIRV-DAG: OpDecorate %bones Location 2
// SPIRV-DAG: OpDecorate %clip Invariant
// SPIRV-DAG: OpDecorate %fog NoPerspective
// SPIRV-DAG: OpDecorate %uv_0 Centroid
// SPIRV-DAG: BuiltIn FragCoord
// SPIRV:     %bones = OpVariable %_ptr_Input_v2int Input
// SPIRV:     OpImageSampleImplicitLod
// SPIRV:     OpKill

// WGSL:     diagnostic(off, derivative_uniformity);
// WGSL:     @group(0) @binding(0) var<storage, read> shifts
// WGSL:     @group(1) @binding(1) var albedo
// WGSL:     @location(2) bones: vec2i,
// WGSL:     @builtin(position) @invariant clip: vec4f,
// WGSL:     @location(0) @interpolate(perspective, centroid) uv: vec2f,
// WGSL:     @location(1) @interpolate(flat) bone: i32,
// WGSL:     @location(2) @interpolate(linear) fog: f32,
// WGSL:     @builtin(frag_depth) depth: f32,
// WGSL:     @vertex
// WGSL-NOT: unread
// WGSL:     @fragment
// WGSL:     textureSample(albedo, how, vec2f(input.uv.x, input.uv.y))
// WGSL:     discard;
// WGSL:     output.id = vec4u(u32(input.bone), 0u, 0u, 1u);

// GLSL: layout(location = 2) in ivec2 in_bones;
// GLSL: invariant gl_Position;
// GLSL: layout(location = 1) flat out int out_bone;
// GLSL: uint(gl_InstanceIndex)
// GLSL: layout(location = 2) noperspective in float in_fog;
// GLSL: layout(location = 2) out uvec4 out_id;
// GLSL: texture(sampler2D(albedo, how), vec2(in_uv.x, in_uv.y))
// GLSL: gl_FragDepth =

// HLSL: precise float4 clip{{_?}} : SV_Position;
// HLSL: vk::location(1)]] nointerpolation int bone : TEXCOORD1;
// HLSL: uint4 id : SV_Target2;
// HLSL: uint instance : SV_InstanceID
// HLSL: albedo.Sample(how, float2(input.uv.x, input.uv.y))
// HLSL: 1.0f / clip{{_?}}.w

// MSL: int2 bones {{\[\[}}attribute(2)]];
// MSL: float fog {{\[\[}}user(locn2)]];
// MSL: float fog {{\[\[}}user(locn2), center_no_perspective]];
// MSL: float depth {{\[\[}}depth(any)]];
// MSL: vertex place_outputs place(place_inputs input {{\[\[}}stage_in]],
// MSL: fragment shade_outputs shade(
// MSL: metal::discard_fragment();

// JSON:      "name":"place","stage":"vertex","inputs":[
// JSON-SAME: {"name":"position","type":"float[3]","location":0,"number":"float","lanes":3}
// JSON-SAME: {"name":"instance","type":"int","builtin":"instance_index","number":"sint","lanes":1}],"outputs":[
// JSON-SAME: "builtin":"position","number":"float","lanes":4,"invariant":true}
// JSON-SAME: "location":1,"number":"sint","lanes":1,"link":"bone","interpolation":"flat","sampling":"center"}
// JSON-SAME: "params":{"kind":"uniform","set":0,"binding":1
// JSON-SAME: "name":"shade","stage":"fragment"
// JSON-SAME: "params":{"kind":"uniform","set":1,"binding":0

// INSPECT:      place: vertex function
// INSPECT-NEXT:   0 shifts: buffer
// INSPECT-NEXT:   1 scale: value
// INSPECT-NEXT:   in position: location 0, float[3]
// INSPECT:        in unread: vertex_index, unsigned int
// INSPECT-NEXT:   out clip: position, float4
