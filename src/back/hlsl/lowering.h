#pragma once

#include "shader/module.h"

namespace unpoint::back::hlsl {

/// DXC refuses a loop with no way out, and a store of what it has folded to an undefined value, even in code that never
/// runs. Guarantees: each loop seems to have an exit, and DXC sees no conversion or constant index that is out of
/// range.
void hideWhatDxcRefuses(shader::Module &module);

} // namespace unpoint::back::hlsl
