#pragma once

#include "core/target.h"
#include "shader/module.h"

#include <llvm/IR/Module.h>

namespace unpoint::structure {

/// Translates a lowered module into one more entry of `shaders`, and records in `entry` which buffers it writes.
/// Needs what `lower::lowerEntry` guarantees: no pointers, no recursion, legal scalars, reducible control flow.
void addEntry(llvm::Module &lowered, EntryPoint &entry, const LanguageTraits &language, shader::Module &shaders);

} // namespace unpoint::structure
