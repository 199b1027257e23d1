// Implicit levels and derivatives: each spelling, and that nothing moves them under a branch.
// REQUIRES: current-glslang
// RUN: %all-targets %s %t all --features cube_arrays
// RUN: FileCheck %s < %t.wgsl
// RUN: FileCheck %s --check-prefix=GLSL < %t.glsl
// RUN: %all-targets %s %t.O0 spirv -O0 --features cube_arrays
// RUN: %unpoint compile %s -o %t.kernel.wgsl -DKERNEL --entry kernel && FileCheck %s --check-prefix=KERNEL < %t.kernel.wgsl
#include <unpoint/gpu.h>
#include <unpoint/texture.hpp>
using namespace unpoint;

constexpr sampler smooth = UNPOINT_SAMPLER(UNPOINT_LINEAR | UNPOINT_MIPMAP_LINEAR);
constexpr sampler stepped = UNPOINT_SAMPLER(UNPOINT_LINEAR | UNPOINT_MIPMAP_NEAREST);
constexpr sampler closer = UNPOINT_SAMPLER(UNPOINT_LINEAR | UNPOINT_LESS);

// CHECK-LABEL: fn spellings(
// CHECK:       textureSampleBias(layers, {{.*}}, 1u, input.at.w, vec2i(1, -2))
// CHECK:       textureSampleCompare(shadow,
// CHECK:       textureSampleCompareLevel(cubes,
// CHECK-DAG:   dpdxFine(
// CHECK-DAG:   dpdyCoarse(
// GLSL:        #extension GL_EXT_texture_shadow_lod
// GLSL:        textureOffset(sampler2DArray(layers, {{.*}}, ivec2(1, -2), in_at.w)
// GLSL:        textureLod(samplerCubeArrayShadow(
UNPOINT_FRAGMENT float4 spellings(UNPOINT_IN float4 at, const texture2d_array<float> &layers,
                                  const texture2d<depth> &shadow, const texture_cube_array<depth> &cubes,
                                  const texture_cube<depth> &cube) {
  const point where(at[0], at[1], at[2]);
  const float4 color = layers.sample_bias(stepped, where.in_layer(1), at[3], int4{1, -2});
  const float lit = shadow.sample_compare_implicit(closer, where, at[3]) * cubes.sample_compare(closer, where, at[3]) *
                    cubes.sample_compare_implicit(closer, where, at[3]) * cube.sample_compare_implicit(closer, where, 1);
  return color * lit + float4{unpoint_dfdx_fine(at[0]), unpoint_dfdy_coarse(at[1]), unpoint_fwidth(at[2])};
}

__attribute__((noinline)) static float slope(float value) { return unpoint_dfdy(value * value); }

// What only one branch uses stays before it. What nothing uses goes.
// CHECK-LABEL: fn stays(
// CHECK-NOT:   dpdx(input.at.w)
// CHECK:       dpdx(input.at.x)
// CHECK:       slope(
// CHECK:       textureSample(
// CHECK:       if input.at.z > 0.5
// A choice among textures may differ within a quad, so the gradients are taken before it.
// CHECK:       dpdx(
// CHECK:       dpdy(
// CHECK:       if
// CHECK:       textureSampleGrad(
// CHECK:       textureSampleGrad(
UNPOINT_FRAGMENT float4 stays(UNPOINT_IN float4 at, const texture2d<float> &one, const texture2d<float> &other,
                              const float *table) {
  unpoint_dfdx(at[3]);
  const float across = unpoint_dfdx(at[0]), down = slope(at[1]);
  const float4 color = one.sample(smooth, {at[0], at[1]});
  float4 result = {};
  if (at[2] > 0.5f) result = color * table[int(across + down)];
  return result + (at[3] > 0 ? one : other).sample_bias(smooth, {at[1], at[2]}, at[0]);
}

// Depths take no gradients, so both are compared. The shader samples integers itself, at a level from derivatives.
// CHECK-LABEL: fn both(
// CHECK-NOT:   if
// CHECK:       textureSampleCompare(near
// CHECK-NEXT:  textureSampleCompare(far
// CHECK:       dpdx(
// CHECK:       log2(
// CHECK:       textureLoad(numbers
UNPOINT_FRAGMENT float both(UNPOINT_IN float4 at, const texture2d<depth> &near, const texture2d<depth> &far,
                            const texture2d<int> &numbers) {
  const float lit = (at[3] > 0 ? near : far).sample_compare_implicit(closer, {at[0], at[1]}, at[2]);
  return lit * numbers.sample(smooth, {at[0], at[1]})[0];
}

// The pixels of a quad leave the loop at different iterations, and reconverge after it.
// CHECK-LABEL: fn after_loop(
// CHECK:       while
// CHECK:       {{^  }}}
// CHECK-NEXT:  dpdx(
UNPOINT_FRAGMENT float after_loop(UNPOINT_IN float value) {
  while (value < 100) value *= value;
  return unpoint_dfdx(value);
}

#ifdef KERNEL
// Without neighbours, the bias is the level.
// KERNEL: textureSampleLevel(picture, {{.*}}, 2.0)
// KERNEL: textureSampleCompareLevel(
UNPOINT_KERNEL void kernel(float4 *out, const texture2d<float> &picture, const texture2d<depth> &shadow) {
  out[0] = picture.sample_bias(smooth, {0, 0}, 2);
  out[1][0] = shadow.sample_compare_implicit(closer, {0, 0}, 1);
}
#endif
