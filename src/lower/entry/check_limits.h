#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Refuses code that is larger, wider or more deeply nested than core/limits.def allows, and returns false.
/// Afterwards passes may recurse over a type or a constant, and may split a value into all its words.
bool checkLimits(llvm::Module &module, const Signature &signature, Diagnostics &diagnostics);

} // namespace unpoint::lower
