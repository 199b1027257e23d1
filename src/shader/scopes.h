#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// Restores rule 1 of shader/module.h, in linear time.
///
/// Needs: whenever control reaches a use, the value has been computed.
/// Guarantees: a value that was used outside its scope is stored in a new local, named after it, and loaded before each
/// such use. A struct takes one local for each member.
/// Returns those locals.
std::vector<VariableId> spillEscapingValues(Module &module, Function &function);

} // namespace unpoint::shader
