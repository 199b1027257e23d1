#pragma once

#include "back/back.h"

namespace unpoint::back::wgsl {

/// WGSL for core WebGPU.
std::string generate(Job &job);

} // namespace unpoint::back::wgsl
