#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// Replaces the load of a flag, or the only load of another local, with the value that it is known to hold. After
/// `flag = false; if (c) flag = true;` that value is `c`. Logic and branches on flags that become constant are folded.
///
/// Guarantees: nothing becomes less uniform. The stores that nothing reads any more are left for `removeDeadCode`.
void forwardLocals(Module &module, Function &function);

} // namespace unpoint::shader
