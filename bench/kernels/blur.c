// A box blur of a picture with four bytes to a pixel.
#include <stddef.h>
#include <unpoint/gpu.h>

enum { CHANNELS = 4 };

static int clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }

UNPOINT_KERNEL void blur(uint8_t *blurred, const uint8_t *picture, int width, int height, int radius) {
  const int x = unpoint_global_id(0), y = unpoint_global_id(1);
  if (x >= width || y >= height) return;

  unsigned sums[CHANNELS] = {0};
  for (int dy = -radius; dy <= radius; dy++) {
    const uint8_t *row = picture + (size_t)clamp(y + dy, 0, height - 1) * width * CHANNELS;
    for (int dx = -radius; dx <= radius; dx++) {
      const uint8_t *pixel = row + clamp(x + dx, 0, width - 1) * CHANNELS;
      for (int c = 0; c < CHANNELS; c++) sums[c] += pixel[c];
    }
  }

  const unsigned area = (2 * radius + 1) * (2 * radius + 1);
  uint8_t *out = blurred + ((size_t)y * width + x) * CHANNELS;
  for (int c = 0; c < CHANNELS; c++) out[c] = sums[c] / area;
}
