#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Gives a function one copy for each combination of regions that its callers pass, within a budget, so that its
/// accesses need no switch. Needs direct calls and no recursion. Only speed depends on it.
PassFunction cloneByRegion;

} // namespace unpoint::lower
