#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) restrict writeonly buffer Blurred { uint blurred[]; };
layout(binding = 1) restrict readonly buffer Picture { uint picture[]; };
layout(push_constant) uniform Values { int width; int height; int radius; };

void main() {
  int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y);
  if (x >= width || y >= height) return;

  uvec4 sums = uvec4(0);
  for (int dy = -radius; dy <= radius; dy++) {
    int row = clamp(y + dy, 0, height - 1) * width;
    for (int dx = -radius; dx <= radius; dx++)
      sums += uvec4(picture[row + clamp(x + dx, 0, width - 1)]) >> uvec4(0, 8, 16, 24) & 255u;
  }

  uvec4 mean = sums / uint((2 * radius + 1) * (2 * radius + 1));
  blurred[y * width + x] = mean.r | mean.g << 8 | mean.b << 16 | mean.a << 24;
}
