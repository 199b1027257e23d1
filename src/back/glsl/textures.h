#pragma once

#include "back/text/textures.h"

namespace unpoint::back::glsl {

/// The type of a texture or sampler, with the qualifiers that go before it.
std::string handleType(const shader::Module &module, const shader::Variable &variable);

std::string spellAccess(const text::TextureAccess &access, Stage stage);

/// The `#extension` lines that the textures need.
std::string textureExtensions(const text::Language &language);

} // namespace unpoint::back::glsl
