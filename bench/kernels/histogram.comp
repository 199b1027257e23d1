#version 450
layout(local_size_x = 256) in;
layout(binding = 0) restrict buffer Totals { uint totals[256]; };
layout(binding = 1) restrict readonly buffer Pixels { uint pixels[]; };

shared uint counts[256];

void main() {
  uint me = gl_LocalInvocationID.x, stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x, count = pixels.length();
  counts[me] = 0;
  barrier();

  for (uint at = gl_GlobalInvocationID.x; at < count; at += stride) {
    uint pixel = pixels[at];
    for (int shift = 0; shift < 32; shift += 8) atomicAdd(counts[bitfieldExtract(pixel, shift, 8)], 1);
  }
  barrier();

  atomicAdd(totals[me], counts[me]);
}
