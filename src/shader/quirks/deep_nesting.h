// lavapipe keeps a stack of 80 conditions, and ignores any branch beyond it. What counts is the depth after Mesa has
// inlined every call, and has moved all that follows a conditional jump into the branch's other arm.
#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// Guarantees: in an entry point that would be too deep, each loop and function with many conditional jumps notes them
/// in a variable instead, skips the rest of its body, and jumps at its end.
void deferJumps(Module &module, const Entry &entry);

/// Needs the above. Guarantees: the entry point is not too deep, unless its loops and calls alone are.
void flattenForLavapipe(Module &module, const Entry &entry);

bool isTooDeepForLavapipe(const Module &module, const Entry &entry);

} // namespace unpoint::shader
