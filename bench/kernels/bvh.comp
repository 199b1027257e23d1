#version 450
struct Node { vec3 low; uint first; vec3 high; uint count; };
struct Ray { vec3 origin; float reach; vec3 direction; uint skipped; };
struct Hit { float distance; uint sphere; };

layout(local_size_x = 64) in;
layout(binding = 0) restrict writeonly buffer Hits { Hit hits[]; };
layout(binding = 1) restrict readonly buffer Rays { Ray rays[]; };
layout(binding = 2) restrict readonly buffer Nodes { Node nodes[]; };
layout(binding = 3) restrict readonly buffer Spheres { vec4 spheres[]; };

bool enters(Node box, vec3 origin, vec3 reciprocal, float reach) {
  vec3 a = (box.low - origin) * reciprocal, b = (box.high - origin) * reciprocal;
  vec3 near = min(a, b), far = max(a, b);
  return max(max(near.x, near.y), max(near.z, 0)) <= min(min(far.x, far.y), min(far.z, reach));
}

void intersect(Ray ray, uint index, inout Hit nearest) {
  vec4 sphere = spheres[index];
  vec3 offset = sphere.xyz - ray.origin;
  float along = dot(offset, ray.direction);
  float inside = along * along - dot(offset, offset) + sphere.w * sphere.w;
  if (inside >= 0 && index != ray.skipped) {
    float t = along - sqrt(inside);
    if (t > 0 && t < nearest.distance) nearest = Hit(t, index);
  }
}

void main() {
  Ray ray = rays[gl_GlobalInvocationID.x];
  vec3 reciprocal = 1 / ray.direction;
  Hit nearest = Hit(ray.reach, ~0u);

  uint pending[24], size = 0;
  pending[size++] = 0;
  while (size != 0) {
    Node node = nodes[pending[--size]];
    if (!enters(node, ray.origin, reciprocal, nearest.distance)) continue;
    if (node.count == 0) {
      pending[size++] = node.first + 1;
      pending[size++] = node.first;
    } else {
      for (uint i = node.first; i < node.first + node.count; i++) intersect(ray, i, nearest);
    }
  }
  hits[gl_GlobalInvocationID.x] = nearest;
}
