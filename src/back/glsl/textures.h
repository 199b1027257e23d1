#pragma once

#include "back/glsl/dialect.h"
#include "back/text/textures.h"

namespace unpoint::back::glsl {

/// The type of a texture or sampler, with the qualifiers that go before it.
std::string handleType(const text::Language &language, shader::VariableId id);

std::string spellAccess(const text::TextureAccess &access, Stage stage, const Dialect &dialect);

/// The `#extension` lines that the textures need.
std::string textureExtensions(const text::Language &language);

} // namespace unpoint::back::glsl
