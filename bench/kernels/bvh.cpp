// Finds the nearest sphere along each ray, by walking a tree of boxes with a stack.
#include "vec3.h"

#include <algorithm>
#include <unpoint/gpu.h>

struct Node {
  Vec3 low;
  uint32_t first; ///< of its spheres, or else of its two children
  Vec3 high;
  uint32_t count; ///< of its spheres
};
struct Sphere {
  Vec3 centre;
  float radius;
};
struct Ray {
  Vec3 origin;
  float reach;
  Vec3 direction;
  uint32_t skipped; ///< the sphere that it leaves from
};
struct Hit {
  float distance;
  uint32_t sphere;
};

template <class T, size_t capacity> class Stack {
public:
  bool empty() const { return size == 0; }
  void push(T item) { items[size++] = item; }
  T pop() { return items[--size]; }

private:
  T items[capacity];
  size_t size = 0;
};

static bool enters(const Node &box, const Vec3 &origin, const Vec3 &inverse, float reach) {
  const Vec3 a = (box.low - origin) * inverse, b = (box.high - origin) * inverse;
  const float enter = std::max({std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z), 0.0f});
  const float leave = std::min({std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z), reach});
  return enter <= leave;
}

static void intersect(const Ray &ray, const Sphere &sphere, uint32_t index, Hit &nearest) {
  const Vec3 offset = sphere.centre - ray.origin;
  const float along = dot(offset, ray.direction);
  const float inside = along * along - dot(offset, offset) + sphere.radius * sphere.radius;
  if (inside < 0 || index == ray.skipped) return;
  const float distance = along - std::sqrt(inside);
  if (distance > 0 && distance < nearest.distance) nearest = {distance, index};
}

extern "C" UNPOINT_KERNEL void bvh(Hit *hits, const Ray *rays, const Node *nodes, const Sphere *spheres) {
  const size_t id = unpoint_global_id(0);
  const Ray ray = rays[id];
  const Vec3 inverse = {1 / ray.direction.x, 1 / ray.direction.y, 1 / ray.direction.z};
  Hit nearest = {ray.reach, UINT32_MAX};

  Stack<const Node *, 24> pending;
  pending.push(nodes);
  while (!pending.empty()) {
    const Node &node = *pending.pop();
    if (!enters(node, ray.origin, inverse, nearest.distance)) continue;
    if (node.count == 0) {
      pending.push(&nodes[node.first + 1]);
      pending.push(&nodes[node.first]);
    } else {
      for (uint32_t i = node.first; i < node.first + node.count; i++) intersect(ray, spheres[i], i, nearest);
    }
  }
  hits[id] = nearest;
}
