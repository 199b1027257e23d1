#version 450
layout(local_size_x = 64) in;
layout(binding = 0) restrict buffer Y { float y[]; };
layout(binding = 1) restrict readonly buffer X { float x[]; };
layout(push_constant) uniform Values { float a; uint count; };

void main() {
  uint stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
  for (uint i = gl_GlobalInvocationID.x; i < count; i += stride) y[i] += a * x[i];
}
