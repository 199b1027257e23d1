#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Lets a loop that waits for another invocation make progress, although a GPU runs lanes in step and may run the
/// subgroups of a workgroup one after another.
///
/// Needs direct calls, and atomics as the program has them. Guarantees: each of the spins of spins.h yields, and the
/// module is marked for scheduler.h. Nothing can make another workgroup run, so a wait that lasts too long traps.
/// So does a loop that may be a wait in disguise.
PassFunction yieldInWaits;

} // namespace unpoint::lower
