// A path tracer written as for a CPU: virtual calls, a table of base-class pointers, pointers in fields, and null for
// "nothing was hit". `make demo` renders it.
#include <unpoint/gpu.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace {

struct Vec {
  float x, y, z;

  constexpr Vec operator+(Vec v) const { return {x + v.x, y + v.y, z + v.z}; }
  constexpr Vec operator-(Vec v) const { return {x - v.x, y - v.y, z - v.z}; }
  constexpr Vec operator*(Vec v) const { return {x * v.x, y * v.y, z * v.z}; }
  constexpr Vec operator*(float k) const { return {x * k, y * k, z * k}; }
};

float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vec cross(Vec a, Vec b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
Vec unit(Vec v) { return v * (1 / std::sqrt(dot(v, v))); }
Vec reflect(Vec v, Vec normal) { return v - normal * (2 * dot(v, normal)); }

struct Random {
  uint32_t state;

  float next() {
    state += 0x9e3779b9;
    uint32_t bits = (state ^ state >> 16) * 0x21f0aaad;
    bits = (bits ^ bits >> 15) * 0x735a2d97;
    return float(bits >> 8) * 0x1p-24f;
  }

  Vec direction() {
    const float z = 2 * next() - 1, angle = 6.2831853f * next(), radius = std::sqrt(1 - z * z);
    return {radius * std::cos(angle), radius * std::sin(angle), z};
  }
};

struct Ray {
  Vec origin, direction;
};

struct Bounce {
  Vec direction, tint;
  bool diffuse = false;
};

struct Material {
  virtual Bounce scatter(Vec point, Vec normal, Vec incoming, Random &random) const = 0;
};

// How much of the light a clear coat mirrors, by Schlick's approximation.
float fresnel(float cosine) {
  const float m = 1 - cosine;
  return 0.04f + 0.96f * m * m * m * m * m;
}

struct Paint : Material {
  Vec color;
  constexpr Paint(Vec color) : color(color) {}

  Bounce scatter(Vec, Vec normal, Vec incoming, Random &random) const override {
    if (random.next() < fresnel(-dot(incoming, normal))) return {reflect(incoming, normal), {1, 1, 1}};
    return {unit(normal + random.direction() * 0.999f), color, true};
  }
};

struct Tiles : Material {
  const Vec *colors;
  constexpr Tiles(const Vec *colors) : colors(colors) {}

  Bounce scatter(Vec point, Vec normal, Vec, Random &random) const override {
    const int tile = int(std::floor(point.x)) + int(std::floor(point.z));
    return {unit(normal + random.direction() * 0.999f), colors[tile & 1], true};
  }
};

struct Metal : Material {
  Vec color;
  float roughness;
  constexpr Metal(Vec color, float roughness) : color(color), roughness(roughness) {}

  Bounce scatter(Vec, Vec normal, Vec incoming, Random &random) const override {
    return {unit(reflect(incoming, normal) + random.direction() * roughness), color};
  }
};

struct Glass : Material {
  Bounce scatter(Vec, Vec normal, Vec incoming, Random &random) const override {
    const bool leaving = dot(incoming, normal) > 0;
    if (leaving) normal = normal * -1;
    const float ratio = leaving ? 1.5f : 1 / 1.5f, cosine = -dot(incoming, normal);
    const float squared = 1 - ratio * ratio * (1 - cosine * cosine);
    if (squared < 0 || random.next() < fresnel(cosine)) return {reflect(incoming, normal), {1, 1, 1}};
    return {incoming * ratio + normal * (ratio * cosine - std::sqrt(squared)), {0.93f, 0.98f, 0.97f}};
  }
};

constexpr float nearest = 2e-3f, farthest = 200;

struct Shape {
  const Material *material;
  constexpr Shape(const Material *material) : material(material) {}

  virtual std::optional<float> distance(const Ray &ray) const = 0;
  virtual Vec normal(Vec point) const = 0;
};

struct Ground : Shape {
  using Shape::Shape;

  std::optional<float> distance(const Ray &ray) const override {
    if (ray.direction.y >= 0) return {};
    return -ray.origin.y / ray.direction.y;
  }
  Vec normal(Vec) const override { return {0, 1, 0}; }
};

struct Ball : Shape {
  Vec center;
  constexpr Ball(float x, float z, float radius, const Material *material) : Shape(material), center{x, radius, z} {}

  std::optional<float> distance(const Ray &ray) const override {
    const Vec toCenter = center - ray.origin;
    const float along = dot(toCenter, ray.direction);
    const float squared = along * along - dot(toCenter, toCenter) + center.y * center.y;
    if (squared < 0) return {};
    const float half = std::sqrt(squared);
    return along - half > nearest ? along - half : along + half;
  }
  Vec normal(Vec point) const override { return unit(point - center); }
};

constexpr Vec tileColors[] = {{0.72f, 0.68f, 0.6f}, {0.16f, 0.19f, 0.23f}};
constexpr Tiles tiles(tileColors);
constexpr Paint red({0.8f, 0.07f, 0.04f}), blue({0.03f, 0.22f, 0.7f}), green({0.08f, 0.5f, 0.25f});
constexpr Metal steel({0.88f, 0.9f, 0.93f}, 0), gold({1, 0.72f, 0.3f}, 0.08f);
constexpr Glass glass;

constexpr Ground ground(&tiles);
constexpr Ball balls[] = {{0, 0, 1.2f, &steel},        {-2.4f, 0.5f, 0.9f, &red},  {2.3f, 0.9f, 0.85f, &glass},
                          {-0.9f, 2.3f, 0.45f, &gold}, {0.7f, 2.6f, 0.35f, &blue}, {3.6f, -2.6f, 0.8f, &green}};
constexpr const Shape *scene[] = {&ground, &balls[0], &balls[1], &balls[2], &balls[3], &balls[4], &balls[5]};

const Shape *firstHit(const Ray &ray, float *distance) {
  const Shape *hit = nullptr;
  *distance = farthest;
  for (const Shape *shape : scene)
    if (const auto d = shape->distance(ray); d && *d > nearest && *d < *distance) hit = shape, *distance = *d;
  return hit;
}

constexpr Vec sun = {-0.64f, 0.6f, 0.48f}, sunlight = {1.5f, 1.25f, 0.95f};

Vec sky(Vec direction) {
  const float height = std::sqrt(std::clamp(2.5f * direction.y, 0.f, 1.f));
  return Vec{0.95f, 0.8f, 0.68f} * (1 - height) + Vec{0.14f, 0.32f, 0.68f} * height;
}

Vec trace(Ray ray, Random &random) {
  Vec light = {0, 0, 0}, tint = {1, 1, 1};
  bool sharp = true; // no diffuse bounce so far, so the sun has not been counted
  for (int depth = 0; depth < 6; ++depth) {
    float distance;
    const Shape *shape = firstHit(ray, &distance);
    if (!shape)
      return light + tint * (sky(ray.direction) + sunlight * (sharp && dot(ray.direction, sun) > 0.99f ? 12 : 0));

    const float haze = 1 - std::exp(-distance * distance * 4e-4f);
    light = light + tint * sky({}) * haze;
    const Vec point = ray.origin + ray.direction * distance, normal = shape->normal(point);
    const Bounce bounce = shape->material->scatter(point, normal, ray.direction, random);
    tint = tint * bounce.tint * (1 - haze);
    if (bounce.diffuse) {
      const Vec toSun = unit(sun + random.direction() * 0.08f);
      if (!firstHit({point, toSun}, &distance)) light = light + tint * sunlight * std::max(dot(normal, toSun), 0.f);
      sharp = false;
    }
    ray = {point, bounce.direction};
  }
  return light;
}

uint8_t toByte(float light) { return uint8_t(255 * std::pow(1 - std::exp(-1.5f * light), 0.6f) + 0.5f); }

} // namespace

struct Pixel {
  uint8_t red, green, blue, alpha;
};

UNPOINT_KERNEL UNPOINT_WORKGROUP_SIZE(8, 8) void render(Pixel *image, uint32_t width, uint32_t height,
                                                        uint32_t samples) {
  const uint32_t x = unpoint_global_id(0), y = unpoint_global_id(1);
  if (x >= width || y >= height) return;

  const Vec eye = {0.6f, 2.1f, 8.5f}, forward = unit(Vec{0, 0.85f, 0} - eye);
  const Vec right = unit(cross(forward, {0, 1, 0})), down = cross(forward, right);
  Random random{(y * width + x) * 0x2c1b3c6d};
  Vec sum = {0, 0, 0};
  for (uint32_t n = 0; n < samples; ++n) {
    const float u = (x + random.next() - width * 0.5f) / height, v = (y + random.next() - height * 0.5f) / height;
    sum = sum + trace({eye, unit(forward * 1.75f + right * u + down * v)}, random);
  }
  const Vec color = sum * (1.f / samples);
  image[y * width + x] = {toByte(color.x), toByte(color.y), toByte(color.z), 255};
}
