#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// Needs: no later pass asks for an id or a count of the grid.
/// Guarantees: if the entry point has a `gridPiece`, those that it sees are the whole grid's, not one dispatch's.
void offsetIntoWholeGrid(Module &module, Entry &entry);

} // namespace unpoint::shader
