// The fragment stage of examples/scene, written by hand.
#version 450

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) flat in uint material;
layout(location = 0) out vec4 color;

layout(set = 1, binding = 0) uniform sampler2D tiles;
layout(set = 1, binding = 1) readonly buffer Casters { vec4 casters[]; };
layout(set = 1, binding = 2) uniform Camera { vec3 eye; };

// A tint and a gloss.
const vec4 materials[] = {vec4(0.9, 0.9, 0.9, 0), vec4(1.3, 0.2, 0.06, 0.9), vec4(0.05, 0.4, 1.1, 0.8),
                          vec4(1.4, 0.85, 0.08, 0.6), vec4(0.15, 0.8, 0.3, 0.6)};
const vec3 sun = vec3(0.64, 0.6, 0.48);

float sunshine() {
  float open = 1;
  for (int i = 0; i < casters.length(); ++i) {
    vec3 towards = casters[i].xyz - position;
    float ahead = dot(towards, sun);
    if (ahead > 0) open = min(open, 0.5 + 6 * (distance(towards, sun * ahead) - casters[i].w) / ahead);
  }
  return max(open, 0);
}

void main() {
  vec3 paint = texture(tiles, uv).rgb;
  vec3 n = normalize(normal), back = eye - position;
  vec3 direct = vec3(1, 0.9, 0.75) * sunshine();
  vec3 light = direct * max(dot(n, sun), 0) + vec3(0.2, 0.25, 0.36) * (0.75 + 0.35 * n.y);
  float glint = pow(max(dot(n, normalize(sun + normalize(back))), 0), 64);
  vec3 lit = paint * paint * materials[material].rgb * light + direct * glint * materials[material].a;
  float far = dot(back, back) / 500;
  color = vec4(sqrt(mix(vec3(0.6, 0.7, 0.82), lit, 1 / (1 + far * far))), 1);
}
