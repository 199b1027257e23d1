// The reflectance of shade.cpp in Slang.
struct Material : IDifferentiable { float3 albedo; float3 normal; float roughness; float metalness; };
struct Light { float3 direction; float3 colour; };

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
