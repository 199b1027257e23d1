#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// A driver inlines every call, which can multiply a shader's size until it never finishes compiling. Where that would
/// happen, this makes the large functions states of one loop, so that each stays a single copy. Needs no recursion.
PassFunction shareCalls;

/// Whether that is so of the module as it stands.
bool isTooLargeInlined(llvm::Module &module);

} // namespace unpoint::lower
