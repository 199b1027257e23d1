#pragma once

#include "back/back.h"

namespace unpoint::back::glsl {

/// GLSL 4.50 for Vulkan. A file holds one entry point.
std::string generate(Job &job);

} // namespace unpoint::back::glsl
