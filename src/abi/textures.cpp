#include "abi/textures.h"

#include "abi/alignment.h"
#include "abi/error.h"
#include "core/textures.h"

#include <algorithm>

namespace unpoint {

Size3 sizeOfLevel(const TextureLayout &layout, uint32_t level) {
  Size3 size = layout.size;
  for (uint32_t &extent : size) extent = std::max(extent >> level, 1U);
  return size;
}

uint64_t bytesInLevels(const TextureLayout &layout, uint32_t levels) {
  uint64_t total = 0;
  for (uint32_t level = 0; level < levels; ++level) {
    uint64_t bytes = uint64_t{texelBytes(layout.format)} * layout.layers;
    for (const uint32_t extent : sizeOfLevel(layout, level))
      if (__builtin_mul_overflow(bytes, extent, &bytes)) return UINT64_MAX;
    if (__builtin_add_overflow(total, bytes, &total)) return UINT64_MAX;
  }
  return total;
}

uint64_t bytesInShadow(const EntryPoint &entry, size_t index, const TextureLayout &layout) {
  TextureLayout floats = layout;
  floats.format = {.channels = entry.placements[index].texture().type.format.value_or(TexelFormat()).channels};
  return bytesInLevels(floats, floats.levels);
}

bool hasShape(const TextureLayout &layout, const TextureType &type) {
  constexpr uint32_t cubeFaces = 6;
  for (uint32_t axis = 0; axis < layout.size.size(); ++axis)
    if (axis < axesOf(type.dimension) ? layout.size[axis] == 0 : layout.size[axis] != 1) return false;
  const uint32_t faces = isCube(type.dimension) ? cubeFaces : 1;
  const bool hasLayers = isArray(type.dimension) ? layout.layers && layout.layers % faces == 0 : layout.layers == faces;
  const bool hasOneLevel = isStorage(type) || type.dimension == Dimension::Buffer;
  const uint32_t mostLevels = hasOneLevel ? 1 : std::bit_width(std::ranges::max(layout.size));
  return hasLayers && (faces == 1 || layout.size[0] == layout.size[1]) && layout.levels >= 1 &&
         layout.levels <= mostLevels;
}

TextureLayout storedLayout(TextureLayout layout, Dimension dimension) {
  if (const uint32_t texels = layout.size[0]; dimension == Dimension::Buffer)
    layout.size = {std::min(texels, texelsPerRow), static_cast<uint32_t>(quotientUp(texels, texelsPerRow)), 1};
  return layout;
}

void checkTexture(const EntryPoint &entry, size_t index, const TextureLayout &layout) {
  const Argument &argument = entry.arguments[index];
  const TextureType &type = entry.placements[index].texture().type;
  if (type.isMultisampled || type.attachment)
    fail("'", argument.name, "' is ", type.attachment ? "an input attachment" : "a multisampled texture",
         ", which only an earlier drawing could fill");
  if (!hasShape(layout, type))
    misuse("'", argument.name, "' is a ", nameOf(type.dimension), " texture, which cannot have ", layout.size[0], 'x',
           layout.size[1], 'x', layout.size[2], " texels, ", layout.layers, " layers and ", layout.levels, " levels");
  if (type.format ? type.format != layout.format : type.kind != texelKindOf(layout.format))
    misuse("'", argument.name, "' takes ", type.format ? nameOf(*type.format) : std::string(nameOf(*type.kind)),
           " texels, not ", nameOf(layout.format));
}

void checkSampler(const EntryPoint &entry, size_t index, const SamplerState &state) {
  const Argument &argument = entry.arguments[index];
  if (!entry.placements[index].binding) return;
  if (state.inPixels) misuse("the sampler '", argument.name, "' can count pixels only if it is fixed when compiling");
  const bool mustCompare = entry.placements[index].sampler().kind == SamplerKind::Comparison;
  if (mustCompare != (samplerKindOf(state) == SamplerKind::Comparison))
    misuse("the sampler '", argument.name, mustCompare ? "' must compare" : "' must not compare");
}

} // namespace unpoint
