#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::ir {

/// All that runs when these functions are entry points: they, the constructors, and any known addresses.
std::vector<const llvm::GlobalValue *> rootsOf(const llvm::Module &module, llvm::ArrayRef<llvm::StringRef> functions);

/// Erases every global that the roots do not reach.
void prune(llvm::Module &module, llvm::ArrayRef<const llvm::GlobalValue *> roots);

} // namespace unpoint::ir
