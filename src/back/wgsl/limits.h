#pragma once

#include "back/back.h"
#include "back/text/symbols.h"

namespace unpoint::back::wgsl {

/// Refuses what WGSL compilers refuse. For each of WebGPU's default limits that an entry point exceeds, gives a warning
/// and adds to its `requiredLimits`.
void checkLimits(Job &job, const text::Symbols &symbols);

} // namespace unpoint::back::wgsl
