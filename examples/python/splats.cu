// Paints soft ellipses over one another. There is no backward kernel: Unpoint derives it.
struct Splat {
  float x, y, log_width, log_height, angle;
  float red, green, blue, logit_opacity;
};

constexpr int splat_count = 128;

__global__ void paint(float3 *picture, const Splat *splats, int width, int height) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;
  float3 colour = {0.5f, 0.5f, 0.5f};
  for (int n = 0; n < splat_count; ++n) {
    const Splat s = splats[n];
    const float dx = (column + 0.5f) / width - s.x, dy = (row + 0.5f) / height - s.y;
    const float cosine = __cosf(s.angle), sine = __sinf(s.angle);
    const float along = (cosine * dx + sine * dy) * __expf(-s.log_width);
    const float across = (cosine * dy - sine * dx) * __expf(-s.log_height);
    const float cover = __expf(-along * along - across * across) / (1 + __expf(-s.logit_opacity));
    colour.x += cover * (s.red - colour.x);
    colour.y += cover * (s.green - colour.y);
    colour.z += cover * (s.blue - colour.z);
  }
  picture[row * width + column] = colour;
}
