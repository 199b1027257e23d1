#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Has the entry point start by running the global constructors, each through a function with the attribute
/// `constructorMark`. One that sets no variable that the kernel can see is left out, and with it any error that it
/// holds.
PassFunction callConstructors;

/// The same for a library of ours that was linked since. Every invocation runs these, before the program's own.
PassFunction callLibraryConstructors;

inline constexpr llvm::StringLiteral constructorMark = "unpoint-constructor";

} // namespace unpoint::lower
