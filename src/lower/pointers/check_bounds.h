#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Under `--check-bounds`, puts a trap before each access that may lie outside its region or go through null.
/// Needs code that is not yet optimized: the optimizer assumes that there is no such access, and may delete it.
PassFunction checkBounds;

} // namespace unpoint::lower
