// The symbols of <unpoint/derivative.h>. Each returns its first argument, and means something only to a derivative.
#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// The name of that symbol without its type, or nothing if the function is not one of them.
llvm::StringRef derivativeMarkOf(const llvm::Function &function);

/// Lets the optimizer treat the marks as arithmetic, or drops them if no derivative is asked for.
PassFunction declareDerivativeMarks;

/// Replaces each direct call of a mark by its first argument.
PassFunction dropDerivativeMarks;

} // namespace unpoint::lower
