// mix.c and shade.cpp, as SlangPy's users would write them.
import slangpy;
#include "derivatives/shade_model.slang"

void mix(uint id, RWStructuredBuffer<uint> words, uint more) { words[id] = 3 * words[id] + more; }

[shader("compute")]
[numthreads(64, 1, 1)]
void mix_kernel(uint id : SV_DispatchThreadID, uniform RWStructuredBuffer<uint> words, uniform uint more) {
  mix(id, words, more);
}

[Differentiable]
float3 shade(float m[8], no_diff StructuredBuffer<float> lights, uint count) {
  let material = Material(float3(m[0], m[1], m[2]), float3(m[3], m[4], m[5]), m[6], m[7]);
  let normal = normalize(material.normal);
  float3 sum = 0;
  [MaxIters(8)]
  for (uint n = 0; n < 6 * count; n += 6) {
    let light = Light(float3(lights[n], lights[n + 1], lights[n + 2]), float3(lights[n + 3], lights[n + 4], lights[n + 5]));
    sum += reflected(material, normal, light);
  }
  return sum;
}
