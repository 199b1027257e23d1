// Shades each pixel's own material under several lights, with a GGX microfacet model.
#include "../vec3.h"

#include <algorithm>
#include <unpoint/gpu.h>

struct Material {
  Vec3 albedo, normal;
  float roughness, metalness;
};

struct Light {
  Vec3 direction, colour;
};

namespace {

constexpr float pi = 3.14159265f;
constexpr Vec3 view = {0, 0, 1}, white = {1, 1, 1};

Vec3 mix(const Vec3 &from, const Vec3 &to, float share) { return from + (to - from) * share; }
float facing(const Vec3 &a, const Vec3 &b) { return std::max(dot(a, b), 0.01f); }

Vec3 reflected(const Material &material, const Vec3 &normal, const Light &light) {
  const Vec3 half = normalize(light.direction + view);
  const float toLight = facing(normal, light.direction), toView = facing(normal, view), toHalf = facing(normal, half);
  const float alpha = material.roughness * material.roughness, k = alpha / 2;
  const float spread = toHalf * toHalf * (alpha * alpha - 1) + 1;
  const float distribution = alpha * alpha / (pi * spread * spread);
  const float visibility = 0.25f / ((toLight * (1 - k) + k) * (toView * (1 - k) + k));
  const Vec3 base = mix(white * 0.04f, material.albedo, material.metalness);
  const Vec3 fresnel = mix(base, white, std::pow(1 - facing(half, view), 5.f));
  const Vec3 diffuse = material.albedo * ((1 - material.metalness) / pi);
  return (diffuse + fresnel * (distribution * visibility)) * light.colour * toLight;
}

} // namespace

UNPOINT_KERNEL void shade(Vec3 *picture, const Material *materials, const Light *lights, uint32_t count) {
  const Material material = materials[unpoint_global_id(0)];
  const Vec3 normal = normalize(material.normal);
  Vec3 sum = {0, 0, 0};
  for (uint32_t n = 0; n < count; ++n) sum += reflected(material, normal, lights[n]);
  picture[unpoint_global_id(0)] = sum;
}
