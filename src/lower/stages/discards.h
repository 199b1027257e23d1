#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// The source's discard lets the invocation go on, for the sake of its neighbours' derivatives; a target's may end it.
/// Needs pointers lowered. Guarantees that no derivative can follow a `discard`: where one could, the invocation only
/// raises a flag, skips its writes, records no trap, and is discarded when it returns. Any other `discard` ends the
/// invocation, also on a target where it would go on.
PassFunction deferDiscards;

} // namespace unpoint::lower
