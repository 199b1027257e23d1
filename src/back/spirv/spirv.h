#pragma once

#include "back/back.h"

namespace unpoint::back::spirv {

/// SPIR-V 1.3 for Vulkan 1.1. It holds only what the entry points reach, and only the capabilities which that needs.
std::string generate(Job &job);

} // namespace unpoint::back::spirv
