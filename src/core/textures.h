// Facts about textures that the lowering, the shader IR and the runtime share.
#pragma once

#include "core/operations.h"
#include "unpoint/textures.h"

namespace unpoint {

/// A `Buffer` is bound as a 2D texture with rows of this many texels, the most that Vulkan promises.
constexpr uint32_t texelsPerRow = 4096;

inline bool isCube(Dimension dimension) { return dimension == Dimension::Cube || dimension == Dimension::CubeArray; }
inline bool isArray(Dimension dimension) {
  return dimension == Dimension::D1Array || dimension == Dimension::D2Array || dimension == Dimension::CubeArray;
}
/// How many extents it has, besides its layers.
uint32_t axesOf(Dimension dimension);
/// How many numbers say where in a layer. A cube takes a direction.
inline uint32_t coordinatesOf(Dimension dimension) { return isCube(dimension) ? 3 : axesOf(dimension); }

inline bool isStorage(const TextureType &type) { return type.use != TextureType::Use::Sampled; }
inline bool isWritable(const TextureType &type) { return type.use >= TextureType::Use::Write; }
/// `sampled`, `read`, `write` or `read_write`.
std::string_view nameOf(TextureType::Use use);
std::optional<TextureType::Use> textureUseNamed(std::string_view name);

inline bool isTextureOperation(Op op) { return infoOf(op).shape == Shape::Texture; }
inline bool takesSampler(Op op) { return op >= Op::SampleLevel && op <= Op::GatherCompare; }
inline bool comparesDepth(Op op) {
  return op == Op::SampleCompare || op == Op::SampleCompareImplicit || op == Op::GatherCompare;
}
inline bool hasImplicitLevel(Op op) { return op >= Op::Sample && op <= Op::SampleCompareImplicit; }
inline bool gathers(Op op) { return op == Op::Gather || op == Op::GatherCompare; }
inline bool asksForSize(Op op) { return op >= Op::TextureSize && op <= Op::TextureLevels; }
/// Completes "a texture that ...", if the operation has no meaning for this type. Otherwise it is empty.
std::string_view obstacleTo(Op op, const TextureType &type);

/// The range of an offset that every device can add while it samples.
constexpr int32_t minTexelOffset = -8, maxTexelOffset = 7;

/// OpenCL's codes, such as `CL_RGBA` and `CL_UNORM_INT8`.
uint32_t channelOrderOf(TexelFormat format);
uint32_t channelTypeOf(TexelFormat format);

/// The same sampling, said in the terms that every API has: a mipmap filter, and no `Address::None`.
SamplerState portable(SamplerState state);
SamplerKind samplerKindOf(const SamplerState &state);

} // namespace unpoint
