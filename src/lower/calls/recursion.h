#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Turns each cycle of calls into one function that loops over an explicit stack, and traps when that is full.
/// Needs direct calls, fixed-size `alloca`s and no `byval`. Guarantees that no function can reach itself.
PassFunction removeRecursion;

} // namespace unpoint::lower
