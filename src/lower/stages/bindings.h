#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Moves the bindings that the lowering has chosen for a stage to where the other stage of a pipeline has none, even if
/// that is compiled apart. `declared` is the interface as the front end gave it. It has `parameters` if the source
/// numbers the bindings of its pipelines itself, even if this stage has none.
void separateBindings(llvm::Module &module, Context &context, const EntryPoint &declared);

} // namespace unpoint::lower
