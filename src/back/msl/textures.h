#pragma once

#include "back/text/textures.h"

namespace unpoint::back::msl {

/// The type of a texture or sampler.
std::string handleType(const shader::Module &module, const shader::Variable &variable);

std::string spellAccess(const text::TextureAccess &access);

/// Refuses bindings beyond the slots that Metal has.
void checkTextures(Job &job, const text::Symbols &symbols);

} // namespace unpoint::back::msl
