#pragma once

#include "back/back.h"

namespace unpoint::back::hlsl {

/// HLSL for shader model 6.0.
std::string generate(Job &job);

} // namespace unpoint::back::hlsl
