#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::lower {

/// Makes `function` the module's entry point: all else becomes internal, and goes if nothing reaches it.
void isolateEntry(llvm::Module &module, llvm::StringRef function);

} // namespace unpoint::lower
