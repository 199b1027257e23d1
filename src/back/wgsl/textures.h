#pragma once

#include "back/text/textures.h"

namespace unpoint::back::wgsl {

/// The type of a texture or sampler.
std::string handleType(const shader::Module &module, const shader::Variable &variable);

std::string spellAccess(const text::TextureAccess &access);

/// Refuses the storage textures that core WebGPU lacks.
void checkTextures(Job &job, const text::Symbols &symbols);

} // namespace unpoint::back::wgsl
