// Paints blobs over one another, and measures how far each pixel is from a target. Nothing here knows of derivatives.
#include "paint.h"

#include <cmath>
#include <unpoint/gpu.h>

namespace {

float square(float x) { return x * x; }
float mix(float from, float to, float share) { return from + (to - from) * share; }

void paintOver(Colour &pixel, const Blob &blob, float x, float y) {
  const float sine = std::sin(blob.angle), cosine = std::cos(blob.angle);
  const float along = (cosine * (x - blob.x) + sine * (y - blob.y)) * std::exp(-blob.logWidth);
  const float across = (cosine * (y - blob.y) - sine * (x - blob.x)) * std::exp(-blob.logHeight);
  const float falloff = square(square(along) + square(across));
  if (falloff > 6) return;
  const float cover = std::exp(-falloff) / (1 + std::exp(-blob.opacity));
  pixel = {mix(pixel.red, blob.colour.red, cover), mix(pixel.green, blob.colour.green, cover),
           mix(pixel.blue, blob.colour.blue, cover)};
}

} // namespace

UNPOINT_KERNEL UNPOINT_WORKGROUP_SIZE(8, 8) void paint(float *errors, Colour *picture, const Blob *blobs,
                                                       const Colour *target, uint32_t width, uint32_t height) {
  const uint32_t column = unpoint_global_id(0), row = unpoint_global_id(1), at = row * width + column;
  if (column >= width || row >= height) return;

  Colour pixel = {0.5f, 0.5f, 0.5f};
  for (uint32_t n = 0; n < UNPOINT_LENGTH(blobs); ++n)
    paintOver(pixel, blobs[n], (column + 0.5f) / height, (row + 0.5f) / height);
  picture[at] = pixel;
  errors[at] = square(pixel.red - target[at].red) + square(pixel.green - target[at].green) +
               square(pixel.blue - target[at].blue);
}
