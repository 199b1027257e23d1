#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Keeps each subgroup operation in the loop that the source has it in.
///
///     for (;;) if (x == first(x)) { n = count(ballot(true)); break; }
///
/// In a graph, the block with the ballot is no part of the loop, and so would run once, for all lanes together. And a
/// block that sets a flag for a later `break` becomes such a block when LLVM sends it straight to the exit.
///
/// Needs code that is not yet optimized. Guarantees: an operation in a loop's text (loop_text.h, ir/loop_marks.h) can
/// reach that loop's next iteration, and each block that leaves a loop with an operation holds the marker of
/// ir/reconvergence.h.
PassFunction keepInIterations;

} // namespace unpoint::lower
