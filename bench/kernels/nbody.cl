// One step of gravity between all pairs. A position's `w` is the body's mass.
static float3 pull(float4 on, float4 by, float softening) {
  const float3 apart = by.xyz - on.xyz;
  const float inverse = rsqrt(dot(apart, apart) + softening);
  return apart * (by.w * inverse * inverse * inverse);
}

kernel void nbody(global float4 *moved, global float4 *velocities, global const float4 *positions, uint count,
                  float softening, float dt) {
  const size_t i = get_global_id(0);
  if (i >= count) return;

  const float4 position = positions[i];
  float3 acceleration = 0;
  for (size_t j = 0; j < count; j++) acceleration += pull(position, positions[j], softening);

  float4 velocity = velocities[i];
  velocity.xyz += acceleration * dt;
  velocities[i] = velocity;
  moved[i] = (float4)(position.xyz + velocity.xyz * dt, position.w);
}
