// Where a target cannot both read and write a format, the host binds the same bytes as an `r32uint` texture, in which
// the words of a texel lie side by side.
#pragma once

#include "core/target.h"
#include "core/textures.h"

namespace unpoint {

/// 0 if the texture is bound in its own format. Needs its type settled.
uint32_t wordsPerTexel(const TextureType &type, const LanguageTraits &language);

/// With the kind and format that the shader declares.
TextureType storedTypeOf(TextureType type, const LanguageTraits &language);

} // namespace unpoint
