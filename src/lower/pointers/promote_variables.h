#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Turns small private variables into SSA values: a load picks an element, and a store updates one. A run-time index
/// becomes a chain of selects where that is cheaper than indexed memory. Needs lowered pointers.
PassFunction promoteVariables;

} // namespace unpoint::lower
