// The sizes of textures, and whether a texture or a sampler suits an argument.
#pragma once

#include "unpoint/runtime.h"

namespace unpoint {

/// The extents of one level.
Size3 sizeOfLevel(const TextureLayout &layout, uint32_t level);
/// Of its first `levels` levels. The count saturates.
uint64_t bytesInLevels(const TextureLayout &layout, uint32_t levels);

/// Of the shadow of the texture at `index`.
uint64_t bytesInShadow(const EntryPoint &entry, size_t index, const TextureLayout &layout);

bool hasShape(const TextureLayout &layout, const TextureType &type);
/// As the device holds it: a `Dimension::Buffer` is cut into rows.
TextureLayout storedLayout(TextureLayout layout, Dimension dimension);

/// Whether the argument at `index` is a sampler whose state the host gives.
inline bool takesSamplerState(const EntryPoint &entry, size_t index) {
  const auto *sampler = std::get_if<SamplerPlacement>(&entry.placements[index].form);
  return sampler && (sampler->isEmulated || entry.placements[index].binding);
}

// These throw a `RunError` if it does not suit the argument at `index`.
void checkTexture(const EntryPoint &entry, size_t index, const TextureLayout &layout);
void checkSampler(const EntryPoint &entry, size_t index, const SamplerState &state);

} // namespace unpoint
