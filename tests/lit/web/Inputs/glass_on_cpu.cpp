// Prints the pixels of the page's first frame.
#include "glass.cpp"

#include <cstdio>
#include <vector>

static uint32_t position[3];
uint32_t unpoint_global_id(uint32_t dim) { return position[dim]; }

int main() {
  constexpr uint32_t width = 640, height = 384;
  std::vector<Colour> image(width * height);
  for (position[1] = 0; position[1] < height; ++position[1])
    for (position[0] = 0; position[0] < width; ++position[0]) glass(image.data(), width, height, 0);
  std::fwrite(image.data(), sizeof(Colour), image.size(), stdout);
}
