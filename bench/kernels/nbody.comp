#version 450
layout(local_size_x = 64) in;
layout(binding = 0) restrict writeonly buffer Moved { vec4 moved[]; };
layout(binding = 1) restrict buffer Velocities { vec4 velocities[]; };
layout(binding = 2) restrict readonly buffer Positions { vec4 positions[]; };
layout(push_constant) uniform Values { uint count; float softening; float dt; };

vec3 pull(vec4 on, vec4 by) {
  vec3 apart = by.xyz - on.xyz;
  float reciprocal = inversesqrt(dot(apart, apart) + softening);
  return apart * (by.w * reciprocal * reciprocal * reciprocal);
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= count) return;

  vec4 position = positions[i];
  vec3 acceleration = vec3(0);
  for (uint j = 0; j < count; j++) acceleration += pull(position, positions[j]);

  vec4 velocity = velocities[i];
  velocity.xyz += acceleration * dt;
  velocities[i] = velocity;
  moved[i] = vec4(position.xyz + velocity.xyz * dt, position.w);
}
