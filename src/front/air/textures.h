// Metal's textures and samplers, in terms of <unpoint/texture.h>.
#pragma once

#include "front/air/intrinsics.h"

namespace unpoint::front::air {

/// Whether a type such as `texture2d<half, write>` is one texture, with one sample in each texel.
inline bool isPlainTexture(llvm::StringRef type) {
  return (type.starts_with("texture") || type.starts_with("depth")) && !type.contains("_ms");
}

/// Null unless the stem is that of an intrinsic on a texture, such as `sample_texture_2d_array`.
const Expansion *textureExpansion(llvm::StringRef stem);

/// Replaces each `constexpr sampler` by an `unpoint_sampler`.
void translateSamplers(llvm::Module &module);

} // namespace unpoint::front::air
