#pragma once

#include "structure/symbols.h"

namespace unpoint::structure {

/// Writes a reducible control-flow graph as `if`, `loop` and `switch`, copying no block but those that only return.
/// Values may still be used outside their scope.
void structureBody(llvm::Function &source, Symbols &symbols, shader::Builder builder);

} // namespace unpoint::structure
