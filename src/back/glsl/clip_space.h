#pragma once

#include "back/glsl/dialect.h"

namespace unpoint::back::glsl {

/// Moves a vertex stage's position from our clip space to the dialect's, so that a picture has the same rows and depths
/// in memory as on every other target. A fragment stage's position, derivatives and textures then need no change.
void fitClipSpace(shader::Module &module, EntryPoint &entry, const Dialect &dialect);

} // namespace unpoint::back::glsl
