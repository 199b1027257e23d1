// What the options of drawing ask for.
#pragma once

#include "unpoint/draw.h"

namespace unpoint::cli {

struct DrawRequest {
  std::string anyOption;      ///< one of them that was given; empty if none was
  std::string geometryOption; ///< likewise, of those that need a vertex stage

  std::string vertex;
  std::string fragment;
  std::optional<Size3> size;
  std::array<double, 4> clear = {0, 0, 0, 1};
  Rasterization rasterization;

  Geometry::Topology topology = Geometry::Topology::TriangleList;
  std::string vertexBuffer;
  std::vector<std::string> perInstance;
  std::string indices;
  std::optional<uint32_t> vertices;
  std::optional<uint32_t> instances;
  uint32_t firstVertex = 0;
  uint32_t firstInstance = 0;
};

} // namespace unpoint::cli
