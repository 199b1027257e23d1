// shade.cpp in Slang.
struct Material : IDifferentiable { float3 albedo; float3 normal; float roughness; float metalness; };
struct Light { float3 direction; float3 colour; };
struct Values { uint count; };
[[vk::push_constant]] ConstantBuffer<Values> values;
[[vk::binding(0)]] RWStructuredBuffer<float3, ScalarDataLayout> picture;
[[vk::binding(1)]] StructuredBuffer<Material, ScalarDataLayout> materials;
[[vk::binding(2)]] StructuredBuffer<Light, ScalarDataLayout> lights;
[[vk::binding(3)]] RWStructuredBuffer<float3, ScalarDataLayout> d_picture;
[[vk::binding(4)]] RWStructuredBuffer<Material, ScalarDataLayout> d_materials;

static const float pi = 3.14159265;
static const float3 view = float3(0, 0, 1);

[Differentiable]
float facing(float3 a, float3 b) { return max(dot(a, b), 0.01); }

[Differentiable]
float3 reflected(Material material, float3 normal, Light light) {
  let halfway = normalize(light.direction + view);
  let toLight = facing(normal, light.direction);
  let toView = facing(normal, view);
  let toHalf = facing(normal, halfway);
  let alpha = material.roughness * material.roughness;
  let k = alpha / 2;
  let spread = toHalf * toHalf * (alpha * alpha - 1) + 1;
  let distribution = alpha * alpha / (pi * spread * spread);
  let visibility = 0.25 / ((toLight * (1 - k) + k) * (toView * (1 - k) + k));
  let base = lerp(float3(0.04), material.albedo, material.metalness);
  let grazing = 1 - facing(halfway, view);
  let fresnel = lerp(base, float3(1), grazing * grazing * grazing * grazing * grazing);
  let diffuse = material.albedo * ((1 - material.metalness) / pi);
  return (diffuse + fresnel * (distribution * visibility)) * light.colour * toLight;
}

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
