// Follows random paths among matt, mirroring and glowing spheres under a sky.
#include "vec3.h"

#include <optional>
#include <span>
#include <unpoint/gpu.h>

enum class Finish : uint32_t { Matt, Mirror, Glowing };

struct Sphere {
  Vec3 centre;
  float radius;
  Vec3 colour;
  Finish finish;
};
struct Pixel {
  Vec3 colour;
  float alpha;
};
struct Ray {
  Vec3 origin, direction;
};
struct Hit {
  const Sphere *sphere;
  float distance;
};

class Random {
public:
  explicit Random(uint32_t seed) : state(seed * 2654435761u) {}

  float next() {
    state = state * 1664525u + 1013904223u;
    return static_cast<float>(state >> 8) * 0x1p-24f;
  }

  Vec3 direction() {
    const float z = 2 * next() - 1, angle = 6.2831853f * next(), radius = std::sqrt(1 - z * z);
    return {radius * std::cos(angle), radius * std::sin(angle), z};
  }

private:
  uint32_t state;
};

static std::optional<Hit> nearestHit(const Ray &ray, std::span<const Sphere> scene) {
  Hit nearest = {nullptr, 1e30f};
  for (const Sphere &sphere : scene) {
    const Vec3 offset = sphere.centre - ray.origin;
    const float along = dot(offset, ray.direction);
    const float inside = along * along - dot(offset, offset) + sphere.radius * sphere.radius;
    if (inside < 0) continue;
    const float distance = along - std::sqrt(inside);
    if (distance > 1e-3f && distance < nearest.distance) nearest = {&sphere, distance};
  }
  if (!nearest.sphere) return std::nullopt;
  return nearest;
}

static Vec3 radiance(Ray ray, std::span<const Sphere> scene, uint32_t bounces, Random &random) {
  Vec3 carried = {1, 1, 1};
  for (uint32_t bounce = 0; bounce < bounces; bounce++) {
    const std::optional<Hit> hit = nearestHit(ray, scene);
    if (!hit) return carried * Vec3{0.6f, 0.7f, 1} * (0.75f + 0.25f * ray.direction.y);

    const Sphere &sphere = *hit->sphere;
    carried *= sphere.colour;
    if (sphere.finish == Finish::Glowing) return carried;

    ray.origin += ray.direction * hit->distance;
    const Vec3 normal = (ray.origin - sphere.centre) * (1 / sphere.radius);
    if (sphere.finish == Finish::Mirror)
      ray.direction = ray.direction - normal * (2 * dot(ray.direction, normal));
    else
      ray.direction = normalize(normal + random.direction());
  }
  return {};
}

extern "C" UNPOINT_KERNEL void pathtracer(Pixel *image, const Sphere *spheres, uint32_t count, uint32_t size,
                                          uint32_t samples, uint32_t bounces) {
  const uint32_t x = unpoint_global_id(0), y = unpoint_global_id(1);
  if (x >= size || y >= size) return;

  Random random(y * size + x);
  Vec3 sum = {};
  for (uint32_t sample = 0; sample < samples; sample++) {
    const float u = (x + random.next()) / size - 0.5f, v = 0.5f - (y + random.next()) / size;
    sum += radiance({{0, 1, 6}, normalize({u, v, -1})}, {spheres, count}, bounces, random);
  }
  image[y * size + x] = {sum * (1.0f / samples), 1};
}
