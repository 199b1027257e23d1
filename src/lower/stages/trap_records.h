// Which entry points write their traps to a status buffer.
#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// A kernel does, and a vertex stage cannot. A fragment stage would lose its early depth test by it, so it does only if
/// it has lost that to other writes, or may run into a limit of ours. Needs pointers lowered.
bool recordsTraps(llvm::Module &module, const Context &context);

/// Warns of each limit of ours that a vertex stage may run into, since nothing can be said when it does.
void warnOfUnrecordedLimits(llvm::Module &module, Context &context);

} // namespace unpoint::lower
