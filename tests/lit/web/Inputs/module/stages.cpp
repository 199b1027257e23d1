#include <assert.h>
#include <stdio.h>
#include <unpoint/gpu.h>
#include <unpoint/texture.hpp>
using namespace unpoint;

struct Vec3 {
  float x, y, z;
};
struct Vertex {
  Vec3 corner, tint;
};
struct Varyings {
  UNPOINT_POSITION float4 clip;
  Vec3 tint;
};

UNPOINT_VERTEX Varyings place(UNPOINT_IN Vertex vertex, UNPOINT_IN Vec3 shift, float scale) {
  const auto [x, y, z] = vertex.corner;
  return {float4{x * scale + shift.x, y * scale + shift.y, z + shift.z, 1}, vertex.tint};
}

UNPOINT_FRAGMENT float4 shade(Varyings in, float opacity) { return float4{in.tint.x, in.tint.y, in.tint.z, opacity}; }

UNPOINT_VERTEX float4 cover(UNPOINT_VERTEX_INDEX int n, float gain) { return float4{n % 2 * 4.f - 1, n / 2 * 4.f - 1, gain, 1}; }

UNPOINT_FRAGMENT float4 fetch(const texture2d<float> &picture, const sampler &how, int *seen, float gain) {
  const float4 texel = picture.sample(how, {0.5f, 0.5f});
  printf("gain %g\n", gain);
  assert(gain >= 0);
  *seen = 1;
  return texel * gain;
}
