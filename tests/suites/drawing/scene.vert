// The vertex stage of examples/scene, written by hand. The position is rounded as the C++ rounds it, since the least
// difference can move an edge past the centre of a pixel.
#version 450

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in uint material;

layout(location = 0) out vec3 outPosition;
layout(location = 1) out vec3 outNormal;
layout(location = 2) out vec2 outUv;
layout(location = 3) flat out uint outMaterial;

layout(set = 0, binding = 0) uniform Camera {
  vec3 eye;
  float aspect;
};

float inner(vec3 a, vec3 b) {
  precise float sum = a.x * b.x + a.y * b.y + a.z * b.z;
  return sum;
}

vec3 outer(vec3 a, vec3 b) {
  precise vec3 product = a.yzx * b.zxy - a.zxy * b.yzx;
  return product;
}

vec3 unit(vec3 a) {
  precise vec3 scaled = a * (1.0 / sqrt(inner(a, a)));
  return scaled;
}

void main() {
  vec3 forward = unit(vec3(0.1, 1.05, 0) - eye);
  vec3 right = unit(outer(forward, vec3(0, 1, 0)));
  precise vec3 seen = position - eye;
  float ahead = inner(seen, forward);
  precise vec4 clip = vec4(inner(seen, right) * 3 / aspect, inner(seen, outer(right, forward)) * 3, ahead - 0.5, ahead);
  gl_Position = clip;
  outPosition = position;
  outNormal = normal;
  outUv = uv;
  outMaterial = material;
}
