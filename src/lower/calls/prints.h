// `printf`. A call appends its arguments to the print buffer, and the host formats them.
#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Gives each call of `printf` and `fprintf` a fixed signature, which keeps the types of its arguments in view.
/// Must come before variadic calls are expanded, and after `invoke`s have become calls.
void markPrints(llvm::Module &module);

/// Replaces the marked calls by code that writes their records, and describes them in the entry point.
/// Comes after optimization, which drops dead calls and makes formats constant. Adds pointers and atomics.
PassFunction expandPrints;

} // namespace unpoint::lower
