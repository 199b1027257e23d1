#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Declares `unpoint_length(pointer, element size)`, as a function that depends on nothing but its arguments.
llvm::FunctionCallee declareLength(llvm::Module &module);
bool isLength(const llvm::Function &function);

/// Works out each `unpoint_length`: the whole elements from a pointer to the end of its region, or 0 if it points into
/// none. Asks the device for a buffer's length where that is exact enough, and otherwise the host.
PassFunction expandLengths;

} // namespace unpoint::lower
