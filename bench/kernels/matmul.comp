#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) restrict writeonly buffer C { float c[]; };
layout(binding = 1) restrict readonly buffer A { float a[]; };
layout(binding = 2) restrict readonly buffer B { float b[]; };
layout(push_constant) uniform Values { uint size; };

const uint TILE = 16;
shared float tileA[TILE][TILE], tileB[TILE][TILE];

void main() {
  uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
  uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;

  float sum = 0;
  for (uint start = 0; start < size; start += TILE) {
    tileA[y][x] = a[row * size + start + x];
    tileB[y][x] = b[(start + y) * size + column];
    barrier();
    for (uint k = 0; k < TILE; k++) sum += tileA[y][k] * tileB[k][x];
    barrier();
  }
  c[row * size + column] = sum;
}
