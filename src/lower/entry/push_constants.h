#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Makes the parameter block push constants if the options ask for that, the target has them and the block fits.
/// Needs the block to have its final size.
PassFunction choosePushConstants;

} // namespace unpoint::lower
