#version 450
const uint MIRROR = 1, GLOWING = 2, NONE = ~0u;
struct Sphere { vec4 shape; vec3 colour; uint finish; };

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) restrict writeonly buffer Image { vec4 image[]; };
layout(binding = 1) restrict readonly buffer Spheres { Sphere spheres[]; };
layout(push_constant) uniform Values { uint count; uint size; uint samples; uint bounces; };

uint state;

float random() {
  state = state * 1664525u + 1013904223u;
  return float(state >> 8) * (1.0 / 16777216);
}

vec3 randomDirection() {
  float z = 2 * random() - 1, angle = 6.2831853 * random(), radius = sqrt(1 - z * z);
  return vec3(radius * cos(angle), radius * sin(angle), z);
}

uint nearestHit(vec3 origin, vec3 direction, out float nearest) {
  uint hit = NONE;
  nearest = 1e30;
  for (uint i = 0; i < count; i++) {
    vec4 shape = spheres[i].shape;
    vec3 offset = shape.xyz - origin;
    float along = dot(offset, direction);
    float inside = along * along - dot(offset, offset) + shape.w * shape.w;
    if (inside >= 0) {
      float t = along - sqrt(inside);
      if (t > 1e-3 && t < nearest) nearest = t, hit = i;
    }
  }
  return hit;
}

vec3 radiance(vec3 origin, vec3 direction) {
  vec3 carried = vec3(1), light = vec3(0);
  for (uint bounce = 0; bounce < bounces; bounce++) {
    float t;
    uint hit = nearestHit(origin, direction, t);
    if (hit == NONE) {
      light = vec3(0.6, 0.7, 1) * (0.75 + 0.25 * direction.y);
      break;
    }

    Sphere sphere = spheres[hit];
    if (sphere.finish == GLOWING) {
      light = sphere.colour;
      break;
    }
    carried *= sphere.colour;

    origin += direction * t;
    vec3 normal = (origin - sphere.shape.xyz) / sphere.shape.w;
    direction = sphere.finish == MIRROR ? reflect(direction, normal) : normalize(normal + randomDirection());
  }
  return carried * light;
}

void main() {
  uvec2 at = gl_GlobalInvocationID.xy;
  if (at.x >= size || at.y >= size) return;

  state = (at.y * size + at.x) * 2654435761u;
  vec3 sum = vec3(0);
  for (uint i = 0; i < samples; i++) {
    float u = (at.x + random()) / size - 0.5, v = 0.5 - (at.y + random()) / size;
    sum += radiance(vec3(0, 1, 6), normalize(vec3(u, v, -1)));
  }
  image[at.y * size + at.x] = vec4(sum / samples, 1);
}
