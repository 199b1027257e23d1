// The stages that sampling.py draws with. A pixel spans `step` texels of level 0.
#include <unpoint/gpu.h>
#include <unpoint/texture.hpp>
using namespace unpoint;

using Picture = texture2d<float>;
constexpr sampler nearest = UNPOINT_SAMPLER(UNPOINT_MIPMAP_NEAREST);
constexpr sampler smooth = UNPOINT_SAMPLER(UNPOINT_LINEAR | UNPOINT_MIPMAP_LINEAR);

struct Pixel {
  UNPOINT_POSITION float4 at;

  point place(float step) const { return {(at[0] + 0.125f) * step / 128, (at[1] + 0.125f) * step / 64}; }
  int quad() const { return static_cast<int>(at[0]) / 2 + static_cast<int>(at[1]) / 2; }
  bool is_odd() const { return (static_cast<int>(at[0]) + static_cast<int>(at[1])) % 2; }
};

UNPOINT_VERTEX Pixel through(UNPOINT_IN float4 clip, UNPOINT_IN float value) { return {clip}; }

UNPOINT_FRAGMENT float4 implicit(Pixel in, const Picture &one) { return one.sample(nearest, in.place(4)); }

UNPOINT_FRAGMENT float4 biased(Pixel in, const Picture &one, const sampler &given, float bias) {
  return one.sample_bias(given, in.place(4), bias);
}

UNPOINT_FRAGMENT float4 offset(Pixel in, const Picture &one) {
  return one.sample_bias(nearest, in.place(2), 0, int4{3, 1}) +
         one.sample_bias(nearest, in.place(2), 1, int4{in.is_odd()});
}

UNPOINT_FRAGMENT float4 branching(Pixel in, const Picture &one) {
  if (in.quad() % 3 == 0) return float4{1, 1, 1, 1};
  float4 sum = {};
  for (int level = 0; level < in.quad() % 3; ++level) sum += one.sample(nearest, in.place(2 << level));
  return sum;
}

/// An optimizer would like to move the sampling to where it is used.
UNPOINT_FRAGMENT float4 used_by_some(Pixel in, const Picture &one) {
  const float4 texel = one.sample(nearest, in.place(4));
  if (!in.is_odd()) return float4{};
  return texel * one.sample(nearest, in.place(1), 3);
}

UNPOINT_FRAGMENT float4 after_discard(Pixel in, const Picture &one) {
  if (in.is_odd()) unpoint_discard();
  return one.sample(nearest, in.place(4));
}

/// All four pixels of a quad make the call, though with different textures and samplers.
UNPOINT_FRAGMENT float4 chosen(Pixel in, const Picture &one, const Picture &other) {
  const Picture *pictures[] = {&one, &other};
  return pictures[in.is_odd()]->sample(static_cast<int>(in.at[1]) % 2 ? smooth : nearest, in.place(4));
}

UNPOINT_FRAGMENT float4 wide_floats(Pixel in, const Picture &wide) {
  return wide.sample_bias(smooth, in.place(2), 0.5f);
}

UNPOINT_FRAGMENT float4 integers(Pixel in, const texture2d<unsigned> &whole) {
  return __builtin_convertvector(whole.sample(nearest, in.place(4)), float4) / 255;
}

UNPOINT_FRAGMENT float4 bordered(Pixel in, const Picture &one) {
  constexpr sampler white = UNPOINT_SAMPLER(UNPOINT_MIPMAP_NEAREST | UNPOINT_ADDRESS(UNPOINT_BORDER) | UNPOINT_WHITE);
  return one.sample(white, in.place(16));
}

UNPOINT_FRAGMENT float4 computed_modes(Pixel in, const Picture &one) {
  const sampler how = UNPOINT_SAMPLER(UNPOINT_MIPMAP_NEAREST | UNPOINT_LINEAR * unsigned{in.is_odd()});
  return one.sample(how, in.place(8));
}

UNPOINT_FRAGMENT float4 comparing(Pixel in, const texture2d<depth> &depths) {
  constexpr sampler less = UNPOINT_SAMPLER(UNPOINT_MIPMAP_NEAREST | UNPOINT_LESS);
  return float4{depths.sample_compare_implicit(less, in.place(4), in.at[0] / 16),
                depths.sample_compare(less, in.place(4), in.at[0] / 16)};
}

/// OpenGL binds `one` once for each way.
UNPOINT_FRAGMENT float4 each_way(Pixel in, const Picture &one, const texture2d<float, use::read> &loaded,
                                 const texture2d_array<depth> &shadows) {
  constexpr sampler less = UNPOINT_SAMPLER(UNPOINT_MIPMAP_NEAREST | UNPOINT_LESS);
  const unsigned x = in.at[0], y = in.at[1];
  const float4 read = one.read({x, y}, 1);
  const point between = {(4 * x + 3) / 128.0f, (4 * y + 3) / 64.0f};
  return float4{one.gather(smooth, between, 3)[0], read[0] + read[2] + loaded.read({x, y})[3], static_cast<float>(one.levels()),
                shadows.sample_compare_implicit(less, in.place(4).in_layer(0), in.at[0] / 16, int4{1, 1})};
}

/// Each shape is chosen at run time, and the place moves along another axis in each.
UNPOINT_FRAGMENT float4 shapes(Pixel in, const texture1d<float> &line, const texture2d_array<float> &layers,
                               const texture3d<float> &volume, const texture_cube<float> &cube) {
  const sampler &how = in.is_odd() ? nearest : smooth;
  const float x = in.at[0], y = in.at[1];
  return float4{line.sample(how, {y / 8})[0], layers.sample(how, point{0, x / 4}.in_layer(1))[0],
                volume.sample(how, {0, 0, x / 2})[0], cube.sample_bias(how, {1, y / 1024, x / 1024}, 0)[0]};
}

UNPOINT_FRAGMENT float4 storing(Pixel in, texture2d<float, use::write> &stored) {
  if (in.is_odd()) unpoint_discard();
  stored.write({in.at[0], in.at[1]}, float4{1, 0, 0, 1});
  return float4{unpoint_dfdx(in.at[0])};
}

struct Tinted {
  UNPOINT_POSITION float4 clip;
  UNPOINT_FLAT float4 tint;
};
/// Outside a fragment stage, the level is 0.
UNPOINT_VERTEX Tinted sampling_vertex(UNPOINT_IN float4 clip, UNPOINT_IN float value, const Picture &other) {
  return {clip, other.sample(nearest, {0.3f, 0.6f})};
}
UNPOINT_FRAGMENT float4 tinted(Tinted in, const Picture &one) {
  return in.tint + one.sample(nearest, Pixel{in.clip}.place(2));
}
