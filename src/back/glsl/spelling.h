#pragma once

#include "back/text/spelling.h"

namespace unpoint::back::glsl {

/// The first serves both Vulkan and OpenGL 4.3.
extern const text::Spelling spelling, es310Spelling, es300Spelling;

} // namespace unpoint::back::glsl
