#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// A driver keeps a small array in registers, where an index known only at run time costs a test for each element.
/// Guarantees that an array with many such accesses is too long for that, and so stays in memory.
void lengthenBusyArrays(Module &module, const Entry &entry);

} // namespace unpoint::shader
