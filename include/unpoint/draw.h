// Draws with a compiled vertex stage and fragment stage on a Vulkan device; see `Device::draw`.
#pragma once

#include "unpoint/runtime.h"

namespace unpoint {

/// 32-bit numbers in each element of a vertex buffer. Lanes that it lacks read as 0, and the fourth as 1.
struct Attribute {
  uint32_t location = 0;
  uint32_t offset = 0;
  StageVariable::Number number = StageVariable::Number::Float;
  uint32_t lanes = 1;
};

/// Whether it is an attribute, a varying or a render target, and neither a built-in nor a second colour for blending.
inline bool hasLocationOfItsOwn(const StageVariable &variable) {
  return variable.builtIn == StageBuiltIn::None && variable.blendSource == 0;
}

/// What the texels of a render target must be to take such numbers.
TexelKind texelKindOf(StageVariable::Number number);

struct VertexBuffer {
  Bytes bytes;
  uint32_t stride = 0;
  bool perInstance = false;
  std::vector<Attribute> attributes;
};

struct Geometry {
  enum class Topology : uint8_t { PointList, LineList, LineStrip, TriangleList, TriangleStrip };

  Topology topology = Topology::TriangleList;
  std::vector<VertexBuffer> buffers;
  std::vector<uint32_t> indices; ///< none: the vertices come in order
  uint32_t vertices = 0;         ///< how many to draw: with indices, how many of those
  uint32_t instances = 1;
  uint32_t firstVertex = 0; ///< is added to each index
  uint32_t firstInstance = 0;
};

struct Rasterization {
  enum class Cull : uint8_t { None, Front, Back };
  /// `Alpha` lays a colour over the target by its alpha, and `Premultiplied` one that is already scaled by it.
  enum class Blend : uint8_t { None, Alpha, Premultiplied, Add };

  Cull cull = Cull::None;
  bool frontIsClockwise = false; ///< as seen in the picture
  /// A fragment passes, and writes its depth, if `its depth <compare> the frame's`.
  SamplerState::Compare depthTest = SamplerState::Compare::LessEqual;
  Blend blend = Blend::None; ///< for the targets that hold no integers
};

/// Rows of texels from the top, without padding. The drawing starts from them, and updates them.
struct Surface {
  TexelFormat format;
  Bytes texels;
};

struct Frame {
  uint32_t width = 1;
  uint32_t height = 1;
  std::map<uint32_t, Surface> targets; ///< by location. An output that has none here is dropped
  std::optional<Surface> depth;        ///< without it there is no depth test
};

struct StageLaunch {
  std::string_view spirv;
  const EntryPoint *entry = nullptr;
  Launch *launch = nullptr; ///< only its arguments and textures count
};

/// Where the two stages have the same binding, or both have push constants, they must be given the same data. One
/// stage's may be the start of the other's.
struct Drawing {
  StageLaunch vertex;
  StageLaunch fragment;
  Geometry geometry;
  Rasterization rasterization;
  Frame frame;
  bool timed = false; ///< as for a `Launch`
};

} // namespace unpoint
