#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Guarantees that every cycle has one way in, and that every block is reachable. Copies no barrier.
PassFunction makeReducible;

} // namespace unpoint::lower
