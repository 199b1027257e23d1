#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Turns the functions of <unpoint/texture.h> into the operations of ir/textures.h, and completes the interface's
/// textures and samplers. Sampling that the target cannot do becomes reads and arithmetic.
///
/// Needs direct calls only, and must come before the maths library is linked.
PassFunction lowerTextures;

} // namespace unpoint::lower
