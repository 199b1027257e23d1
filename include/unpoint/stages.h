// What flows into and out of a vertex or fragment stage.
#pragma once

#include "unpoint/diagnostic.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace unpoint {

/// An input or output that has a meaning to the pipeline, instead of a location.
enum class StageBuiltIn : uint8_t {
  None,
  Position, ///< out of a vertex stage, in clip space. Into a fragment stage: x and y in pixels, depth, and 1 / w
  VertexIndex,
  InstanceIndex,
  BaseVertex,
  BaseInstance,
  DrawIndex,
  ViewIndex,
  PointSize,
  ClipDistance,
  CullDistance,
  Layer,
  ViewportIndex,
  FrontFacing, ///< 1 or 0
  PointCoord,
  PrimitiveIndex,
  SampleIndex,
  SampleMask,
  Depth,
};

/// As in the reflection: `position`, `vertex_index` and so on.
std::string_view nameOf(StageBuiltIn builtIn);
std::optional<StageBuiltIn> builtInNamed(std::string_view name);

/// An attribute, a varying, a render target or a built-in: up to four 32-bit numbers.
struct StageVariable {
  enum class Number : uint8_t { Float, Signed, Unsigned };
  enum class Interpolation : uint8_t { Perspective, Linear, Flat };
  /// Where in its pixel a varying is taken.
  enum class Sampling : uint8_t { Center, Centroid, Sample };

  std::string name;
  std::string type; ///< as the source spells it
  StageBuiltIn builtIn = StageBuiltIn::None;
  /// The number of an attribute, varying or render target. The compiler chooses one where the source does not.
  std::optional<uint32_t> location;
  /// Varyings without a location meet where these are equal. A front end may leave it empty to mean `name`.
  std::string link;
  Number number = Number::Float;
  uint32_t lanes = 1;
  /// The columns of a matrix or the elements of an array, in consecutive locations. In a compiled entry point each is a
  /// variable of its own, and only clip and cull distances have more than 1.
  uint32_t count = 1;
  uint32_t stride = 0; ///< bytes from one of those to the next in the source's memory; 0 if they lie back to back
  Interpolation interpolation = Interpolation::Perspective;
  Sampling sampling = Sampling::Center;
  bool isInvariant = false; ///< a position that equal code computes equally in every shader
  uint32_t blendSource = 0; ///< 1 for the second colour that a render target's blending may use
  SourcePosition position;
};

std::string_view nameOf(StageVariable::Number number);               ///< `float`, `sint` or `uint`
std::string_view nameOf(StageVariable::Interpolation interpolation); ///< `perspective`, `linear` or `flat`
std::string_view nameOf(StageVariable::Sampling sampling);           ///< `center`, `centroid` or `sample`

} // namespace unpoint
