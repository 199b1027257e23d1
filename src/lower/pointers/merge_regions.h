#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Keeps the address just past the end of a global or an `alloca` from becoming that of another object.
void keepEndDistinct(llvm::Value &object);

/// Puts regions of one kind of memory that the same access may reach into one variable, so that it needs no switch.
/// Those whose addresses outlast the launch stay as they are. Needs no recursion. Only speed depends on it.
PassFunction mergeRegions;

} // namespace unpoint::lower
