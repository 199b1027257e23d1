#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Declares `unpoint_length(pointer, element size)`, as a function that depends on nothing but its arguments.
llvm::FunctionCallee declareLength(llvm::Module &module);
/// The same, but where several objects share a stack, it measures to the end of the stack.
llvm::FunctionCallee declareRegionLength(llvm::Module &module);
/// Either of the two.
bool isLength(const llvm::Function &function);

/// Works out each `unpoint_length` of a local that will have no region of its own: a variable-length array, or one of
/// a recursive function. That needs a pointer which plainly comes from the local; any other becomes an error marker.
/// Needs direct calls, and must come before those locals are moved to stacks.
PassFunction measureStackedLocals;

/// Works out each other `unpoint_length`: the whole elements from a pointer to the end of its region, or 0 if it points
/// into none. Asks the device for a buffer's length where that is exact enough, and otherwise the host.
PassFunction expandLengths;

} // namespace unpoint::lower
