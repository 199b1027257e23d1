#version 450
layout(local_size_x = 32) in;
layout(binding = 0) restrict buffer All { uvec4 allKeys[]; };
layout(push_constant) uniform Values { uint bits; uint group; };

const uint GROUP = 32;
shared uint sums[GROUP], sorted[4 * GROUP];

// Returns the sum of the values before this invocation's.
uint scanGroup(uint value, uint me) {
  uint running = value;
  for (uint reach = 1; reach < group; reach *= 2) {
    sums[me] = running;
    barrier();
    if (me >= reach) running += sums[me - reach];
    barrier();
  }
  sums[me] = running;
  barrier();
  return running - value;
}

void main() {
  uint me = gl_LocalInvocationID.x;
  uvec4 keys = allKeys[gl_GlobalInvocationID.x];
  for (uint shift = 0; shift < bits; shift += 2) {
    uvec4 field = 8 * (keys >> shift & 3u), ones = uvec4(1) << field;
    uint places = scanGroup(ones.x + ones.y + ones.z + ones.w, me);
    places += sums[GROUP - 1] * 0x01010100u;
    for (int i = 0; i < 4; i++) {
      sorted[bitfieldExtract(places, int(field[i]), 8)] = keys[i];
      places += ones[i];
    }
    barrier();
    keys = uvec4(sorted[4 * me], sorted[4 * me + 1], sorted[4 * me + 2], sorted[4 * me + 3]);
  }
  allKeys[gl_GlobalInvocationID.x] = keys;
}
