#version 450
layout(local_size_x = 128) in;
layout(binding = 0) restrict writeonly buffer Out { uvec4 outputs[]; };
layout(binding = 1) restrict readonly buffer In { uvec4 inputs[]; };
layout(push_constant) uniform Values { uint tiles; uint group; };

const uint GROUP = 128;
shared uint sums[2 * GROUP];

// Returns where the running sums start.
uint scanGroup(uint value, uint me) {
  uint from = 0;
  sums[me] = value;
  barrier();
  for (uint reach = 1; reach < group; reach *= 2) {
    if (me >= reach) value += sums[from + me - reach];
    from ^= GROUP;
    sums[from + me] = value;
    barrier();
  }
  return from;
}

void main() {
  uint me = gl_LocalInvocationID.x, carry = 0;
  for (uint tile = 0; tile < tiles; tile++) {
    uint at = (gl_WorkGroupID.x * tiles + tile) * GROUP + me;
    uvec4 running = inputs[at];
    running.y += running.x;
    running.z += running.y;
    running.w += running.z;

    uint from = scanGroup(running.w, me);
    outputs[at] = running + (carry + sums[from + me] - running.w);
    carry += sums[from + GROUP - 1];
    barrier();
  }
}
