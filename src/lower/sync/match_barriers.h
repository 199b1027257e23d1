#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Makes barriers match as on a CPU: an invocation's n-th pairs with the n-th of every other that has not finished.
///
/// Needs direct calls and no recursion, and traps that are still markers. Guarantees that either the module is marked
/// for scheduler.h, or all invocations pass each barrier in the same iteration of every loop, but for those that have
/// nothing left to do. That is what shader/barriers/barriers.h needs. Where all were sure to do so, the module is
/// unchanged.
///
/// It acts once on a module: reverse mode then adds barriers that match by their place, not by their number.
PassFunction matchBarriers;

} // namespace unpoint::lower
