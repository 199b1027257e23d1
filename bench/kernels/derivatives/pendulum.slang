// pendulum.c in Slang.
struct Values { uint steps; float dt; };
[[vk::push_constant]] ConstantBuffer<Values> values;
[[vk::binding(0)]] RWStructuredBuffer<float> angles;
[[vk::binding(1)]] StructuredBuffer<float4> starts;
[[vk::binding(2)]] RWStructuredBuffer<float> d_angles;
[[vk::binding(3)]] RWStructuredBuffer<float4> d_starts;

[Differentiable]
float swing(float4 start) {
  float angle = start.x, speed = start.y;
  [MaxIters(64)]
  for (uint n = 0; n < values.steps; n++) {
    speed -= values.dt * (start.z * sin(angle) + start.w * speed);
    angle += values.dt * speed;
  }
  return angle;
}

[numthreads(64, 1, 1)]
void original(uint id : SV_DispatchThreadID) { angles[id] = swing(starts[id]); }

[numthreads(64, 1, 1)]
void forward(uint id : SV_DispatchThreadID) {
  let result = fwd_diff(swing)(diffPair(starts[id], d_starts[id]));
  angles[id] = result.p;
  d_angles[id] = result.d;
}

// Slang's reverse mode does not give the function's value, so that takes a call of its own.
[numthreads(64, 1, 1)]
void reverse(uint id : SV_DispatchThreadID) {
  var start = diffPair(starts[id]);
  angles[id] = swing(start.p);
  bwd_diff(swing)(start, d_angles[id]);
  d_starts[id] += start.d;
}
