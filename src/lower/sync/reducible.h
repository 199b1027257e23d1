#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Guarantees that every cycle has one way in, and that every block is reachable. Copies no barrier, but marks the
/// module for scheduler.h if it changes the loops around one. Refuses a function where that would change which lanes
/// converge at a subgroup operation.
PassFunction makeReducible;

} // namespace unpoint::lower
