// A textured, lit scene with soft shadows. `make scene` draws it; scene.rs is the same in Rust.
#include <unpoint/gpu.h>
#include <unpoint/texture.hpp>

#include <algorithm>
#include <cmath>
#include <span>

struct Vec2 {
  float x, y;
};
struct Vec3 {
  float x, y, z;
};
struct Vec4 {
  float x, y, z, w;
};

static Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
static Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
static Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
static Vec3 operator*(Vec3 a, float b) { return {a.x * b, a.y * b, a.z * b}; }
static float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
static Vec3 unit(Vec3 a) { return a * (1 / std::sqrt(dot(a, a))); }

// The host lays these three out in the same way.
struct Vertex {
  Vec3 position;
  Vec3 normal;
  Vec2 uv;
  uint32_t material;
};
struct Camera {
  Vec3 eye;
  float aspect;
};
struct Sphere {
  Vec3 centre;
  float radius;
};

struct Varyings {
  UNPOINT_POSITION Vec4 clip;
  Vec3 position;
  Vec3 normal;
  Vec2 uv;
  uint32_t material;
};

struct Material {
  Vec3 tint;
  float gloss;
};
constexpr Material materials[] = {{{0.9f, 0.9f, 0.9f}, 0},
                                  {{1.3f, 0.2f, 0.06f}, 0.9f},
                                  {{0.05f, 0.4f, 1.1f}, 0.8f},
                                  {{1.4f, 0.85f, 0.08f}, 0.6f},
                                  {{0.15f, 0.8f, 0.3f}, 0.6f}};
constexpr Vec3 sun = {0.64f, 0.6f, 0.48f}, sunlight = {1, 0.9f, 0.75f};
constexpr Vec3 skylight = {0.2f, 0.25f, 0.36f}, haze = {0.6f, 0.7f, 0.82f};

UNPOINT_VERTEX Varyings project(UNPOINT_IN Vertex vertex, Camera camera) {
  constexpr float zoom = 3, near = 0.5f;
  const Vec3 forward = unit(Vec3{0.1f, 1.05f, 0} - camera.eye), right = unit(cross(forward, {0, 1, 0}));
  const Vec3 seen = vertex.position - camera.eye;
  const float distance = dot(seen, forward);
  return {{dot(seen, right) * zoom / camera.aspect, dot(seen, cross(right, forward)) * zoom, distance - near, distance},
          vertex.position,
          vertex.normal,
          vertex.uv,
          vertex.material};
}

/// How much of the sun shows, from 0 to 1.
static float sunshine(Vec3 at, std::span<const Sphere> casters) {
  float open = 1;
  for (const Sphere &caster : casters) {
    const Vec3 towards = caster.centre - at;
    const float ahead = dot(towards, sun);
    const Vec3 aside = towards - sun * ahead;
    if (ahead > 0) open = std::min(open, 0.5f + 6 * (std::sqrt(dot(aside, aside)) - caster.radius) / ahead);
  }
  return std::max(open, 0.0f);
}

UNPOINT_FRAGMENT Vec4 shade(Varyings in, const unpoint::texture2d<float> &tiles, const Sphere *casters, Camera camera) {
  using namespace unpoint;
  constexpr sampler smooth = UNPOINT_SAMPLER(UNPOINT_LINEAR | UNPOINT_MIPMAP_LINEAR | UNPOINT_ADDRESS(UNPOINT_REPEAT));
  const float4 texel = tiles.sample(smooth, {in.uv.x, in.uv.y});
  const Vec3 paint = {texel[0], texel[1], texel[2]};
  const Material &material = materials[in.material];

  const Vec3 normal = unit(in.normal), back = camera.eye - in.position;
  const Vec3 direct = sunlight * sunshine(in.position, {casters, UNPOINT_LENGTH(casters)});
  const Vec3 light = direct * std::max(dot(normal, sun), 0.0f) + skylight * (0.75f + 0.35f * normal.y);
  float glint = std::max(dot(normal, unit(sun + unit(back))), 0.0f);
  for (int squaring = 0; squaring < 6; ++squaring) glint *= glint;
  const Vec3 lit = paint * paint * material.tint * light + direct * (glint * material.gloss);

  const float far = dot(back, back) / 500;
  const Vec3 color = haze + (lit - haze) * (1 / (1 + far * far));
  return {std::sqrt(color.x), std::sqrt(color.y), std::sqrt(color.z), 1};
}
