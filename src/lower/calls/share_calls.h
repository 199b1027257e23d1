#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Where a driver's inlining would make the shader too large, makes the large functions states of one loop, so that
/// each stays a single copy. Needs no recursion.
PassFunction shareCalls;

} // namespace unpoint::lower
