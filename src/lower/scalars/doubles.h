#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// With `Options::demoteDoubles`, does all arithmetic on doubles in single precision. Memory, parameters and results
/// keep their types. Needs scalars only.
bool demoteDoubles(llvm::Module &module, Context &context);

/// Warns once, at the first place in the user's code, if arithmetic on doubles will be emulated. Changes nothing.
bool warnOfSoftDoubles(llvm::Module &module, Context &context);

} // namespace unpoint::lower
