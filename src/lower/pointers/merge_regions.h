#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Keeps the address just past the end of a global or an `alloca` from becoming that of another object.
void keepEndDistinct(llvm::Value &object);

/// The name of a region's object, or if it is merged, those of its members and where they lie.
std::string membersOf(const llvm::Value &object);

/// Puts regions of one kind of memory that the same access may reach into one variable, so that it needs no switch.
/// Needs no recursion. Only speed depends on it.
PassFunction mergeRegions;

} // namespace unpoint::lower
