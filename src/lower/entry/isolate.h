#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::lower {

/// A copy of the module in which only what `function` or a global constructor can reach is defined.
std::unique_ptr<llvm::Module> copyReachable(const llvm::Module &module, llvm::StringRef function);

/// Makes `function` the module's entry point: all else becomes internal, and goes if nothing reaches it.
void isolateEntry(llvm::Module &module, llvm::StringRef function);

} // namespace unpoint::lower
