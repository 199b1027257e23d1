#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// Removes values that nothing needs, locals that nothing needs together with their stores, and branches left empty.
/// Locals that only feed each other go too. Loops stay, since one may never end.
void removeDeadCode(Module &module, Function &function);

} // namespace unpoint::shader
