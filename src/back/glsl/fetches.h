// Reading through a texture unit, of which every stage of OpenGL has plenty.
#pragma once

#include "shader/module.h"

namespace unpoint::back::glsl {

/// A storage texture that is only read becomes a sampled one, which may have any format.
void fetchFromStorageTextures(shader::Module &module);

/// A buffer that is only loaded from becomes a texture of words, with a texel for each element, in rows of
/// `texelsInBufferRow`. Returns their formats.
std::map<shader::VariableId, TexelFormat> fetchFromBuffers(shader::Module &module);

} // namespace unpoint::back::glsl
