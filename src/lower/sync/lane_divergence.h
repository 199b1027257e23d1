#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Vulkan promises that lanes reach a subgroup operation together only where the whole workgroup does. This sets
/// `needsReconvergence` if one of the device's operations stands anywhere else. Needs what `findDivergence` does.
PassFunction findDivergentLanes;

} // namespace unpoint::lower
