// Rewrites that change only how a function reads.
#pragma once

#include "shader/module.h"

namespace unpoint::back::text {

using namespace shader;

/// Guarantees: no `if` has an empty first arm, or an `else` beside an arm that ends in a jump. No loop ends in
/// `continue`, and no function in a bare `return`.
void tidyBranches(Module &module, Function &function);

/// Orders each run of assignments to locals so that a variable is read before it is overwritten, where that is
/// possible. A loop's counter comes last, both before the loop and at the end of its body.
void orderAssignments(Module &module, Function &function);

} // namespace unpoint::back::text
