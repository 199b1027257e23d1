// The sizes of textures, and whether a texture or a sampler suits an argument.
#pragma once

#include "unpoint/runtime.h"

namespace unpoint {

/// The extents of one level.
Size3 sizeOfLevel(const TextureLayout &layout, uint32_t level);
/// Of its first `levels` levels. The count saturates.
uint64_t bytesInLevels(const TextureLayout &layout, uint32_t levels);

bool hasShape(const TextureLayout &layout, const TextureType &type);
/// As the device holds it: a `Dimension::Buffer` is cut into rows.
TextureLayout storedLayout(TextureLayout layout, Dimension dimension);

// These throw a `RunError` if it does not suit.
void checkTexture(const Argument &argument, const TextureLayout &layout);
void checkSampler(const Argument &argument, const SamplerState &state);

} // namespace unpoint
