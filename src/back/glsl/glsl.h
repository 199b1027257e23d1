#pragma once

#include "back/back.h"

namespace unpoint::back::glsl {

/// GLSL in the dialect that the options name. A file holds one entry point.
std::string generate(Job &job);

} // namespace unpoint::back::glsl
