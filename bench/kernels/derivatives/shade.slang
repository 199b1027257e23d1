// shade.cpp in Slang.
#include "shade_model.slang"

struct Values { uint count; };
[[vk::push_constant]] ConstantBuffer<Values> values;
[[vk::binding(0)]] RWStructuredBuffer<float3, ScalarDataLayout> picture;
[[vk::binding(1)]] StructuredBuffer<Material, ScalarDataLayout> materials;
[[vk::binding(2)]] StructuredBuffer<Light, ScalarDataLayout> lights;
[[vk::binding(3)]] RWStructuredBuffer<float3, ScalarDataLayout> d_picture;
[[vk::binding(4)]] RWStructuredBuffer<Material, ScalarDataLayout> d_materials;

[Differentiable]
float3 shade(Material material) {
  let normal = normalize(material.normal);
  float3 sum = 0;
  [MaxIters(8)]
  for (uint n = 0; n < values.count; n++) sum += reflected(material, normal, lights[n]);
  return sum;
}

[numthreads(64, 1, 1)]
void original(uint id : SV_DispatchThreadID) { picture[id] = shade(materials[id]); }

[numthreads(64, 1, 1)]
void forward(uint id : SV_DispatchThreadID) {
  let result = fwd_diff(shade)(diffPair(materials[id], d_materials[id]));
  picture[id] = result.p;
  d_picture[id] = result.d;
}

[numthreads(64, 1, 1)]
void reverse(uint id : SV_DispatchThreadID) {
  var material = diffPair(materials[id]);
  picture[id] = shade(material.p);
  bwd_diff(shade)(material, d_picture[id]);
  d_materials[id] = Material.dadd(d_materials[id], material.d);
}
