#pragma once

#include "back/back.h"

namespace unpoint::back::msl {

/// Metal Shading Language 2.3.
std::string generate(Job &job);

} // namespace unpoint::back::msl
