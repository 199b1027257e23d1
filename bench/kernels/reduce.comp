#version 450
layout(local_size_x = 256) in;
layout(binding = 0) restrict writeonly buffer Sums { float sums[]; };
layout(binding = 1) restrict readonly buffer Numbers { vec4 numbers[]; };
layout(push_constant) uniform Values { uint count; uint group; };

shared float partial[256];

void main() {
  uint me = gl_LocalInvocationID.x, stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;

  vec4 sum = vec4(0);
  for (uint i = gl_GlobalInvocationID.x; i < count; i += stride) sum += numbers[i];
  partial[me] = (sum.x + sum.y) + (sum.z + sum.w);

  for (uint reach = group / 2; reach > 0; reach /= 2) {
    barrier();
    if (me < reach) partial[me] += partial[me + reach];
  }
  if (me == 0) sums[gl_WorkGroupID.x] = partial[0];
}
