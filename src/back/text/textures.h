// What the four languages share of spelling textures.
#pragma once

#include "back/text/language.h"
#include "shader/textures.h"

namespace unpoint::back::text {

/// An operation on a texture with its operands spelled. Those that it lacks are empty.
struct TextureAccess {
  using Texts = std::vector<std::string>;

  Op op;
  const TextureType &type;
  std::string texture, sampler;
  uint32_t part; ///< the axis or channel
  Texts coordinates;
  std::string layer, level, reference;
  Texts alongX, alongY, texel;
  Texts offset; ///< signed literals

  bool isSigned() const { return type.kind == TexelKind::Signed; }
  bool isDepth() const { return type.kind == TexelKind::Depth; }
};

/// `callee(arguments)`, without the arguments that are empty.
std::string callWith(std::string_view callee, std::vector<std::string> arguments);

/// `float3(a, b, c)`, where `stem` and `suffix` stand around the count. One lane stays as it is, and none is empty.
std::string vectorOf(std::string_view stem, const std::vector<std::string> &lanes, std::string_view suffix = {});

/// The coordinates, then the layer if there is one, converted by `cast` unless that is empty.
std::vector<std::string> withLayer(const TextureAccess &access, std::string_view cast = {});

/// `1D`, `2DArray`, `Cube`, `2DMS` and so on.
std::string shapeName(const TextureType &type);

/// As in GLSL's layout qualifiers: `rgba8`, `r32ui`.
std::string qualifierOf(TexelFormat format);

} // namespace unpoint::back::text
