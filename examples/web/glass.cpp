// Stained glass: each pixel takes the colour of the nearest pane, with lead where two panes are about as near.
#include <unpoint/gpu.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>

struct Colour {
  uint8_t red, green, blue, alpha = 255;

  Colour dimmed(int light) const {
    return {uint8_t(red * light / 256), uint8_t(green * light / 256), uint8_t(blue * light / 256)};
  }
};

namespace {

constexpr std::array<Colour, 6> palette = {
    {{232, 65, 66}, {250, 176, 45}, {64, 190, 132}, {48, 132, 235}, {148, 92, 222}, {245, 230, 190}}};

struct Pane {
  int distance; // squared, from the pixel
  const Colour *colour;
};

// Goes back and forth between 0 and `side`.
int bounce(uint32_t travelled, uint32_t side) { return std::abs(int(travelled % (2 * side)) - int(side)); }

void placePanes(std::span<Pane> panes, int x, int y, uint32_t width, uint32_t height, uint32_t frame) {
  uint32_t seed = 7;
  const auto random = [&seed] { return (seed = seed * 1664525 + 1013904223) >> 16; };
  const Colour *colour = palette.begin();
  for (Pane &pane : panes) {
    const uint32_t speed = random() % 4 + 1;
    const int dx = bounce(random() + frame * speed / 4, width) - x;
    const int dy = bounce(random() + frame * (5 - speed) / 4, height) - y;
    pane = {dx * dx + dy * dy, colour};
    if (++colour == palette.end()) colour = palette.begin();
  }
}

} // namespace

UNPOINT_KERNEL UNPOINT_WORKGROUP_SIZE(8, 8) void glass(Colour *image, uint32_t width, uint32_t height, uint32_t frame) {
  const uint32_t x = unpoint_global_id(0), y = unpoint_global_id(1);
  if (x >= width || y >= height) return;

  std::array<Pane, 30> panes;
  placePanes(panes, x, y, width, height, frame);
  std::partial_sort(panes.begin(), panes.begin() + 2, panes.end(),
                    [](const Pane &a, const Pane &b) { return a.distance < b.distance; });

  const int margin = panes[1].distance - panes[0].distance;
  const int glow = std::max(256 - panes[0].distance / 64, 120);
  image[y * width + x] = panes[0].colour->dimmed(glow * std::clamp(margin - 250, 24, 256) / 256);
}
