#pragma once

#include "back/text/textures.h"

namespace unpoint::back::hlsl {

/// The type of a texture or sampler, with the qualifiers that go before it.
std::string handleType(const shader::Module &module, const shader::Variable &variable);

std::string spellAccess(const text::TextureAccess &access, text::Symbols &symbols);

} // namespace unpoint::back::hlsl
