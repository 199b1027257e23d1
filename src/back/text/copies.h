#pragma once

#include "shader/module.h"

namespace unpoint::back::text {

using namespace shader;

/// Makes one local of two, where one is copied into the other, they have no different names, and they never hold
/// different values that are both still needed. SSA form splits a variable at every loop and join; this undoes that.
/// The copies remain, from the variable to itself, and `Folding` drops them.
void mergeCopiedLocals(Module &module, Function &function);

} // namespace unpoint::back::text
