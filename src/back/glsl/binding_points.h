// OpenGL's way of binding: each kind of resource is numbered apart, and a sampler exists only beside a texture.
#pragma once

#include "back/back.h"

namespace unpoint::back::glsl {

/// One for each uniform or block that the shader declares. Their names are not yet known.
using BindingPoints = std::map<shader::VariableId, BindingPoint>;

/// Turns what is only read into sampled textures: each storage texture, and each buffer in a stage without storage.
/// Then gives a texture a variable for each sampler that it meets, and numbers all that the host binds.
///
/// Guarantees that a vertex and a fragment stage share no number and no name, even if they are compiled apart.
BindingPoints assignBindingPoints(shader::Module &module, const TargetDescription &target);

} // namespace unpoint::back::glsl
