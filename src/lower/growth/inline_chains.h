#pragma once

#include <llvm/IR/PassManager.h>

namespace unpoint::lower {

/// Inlines long chains of functions that are each called once, starting from the caller. LLVM's inliner would inline
/// them too, but from the other end, copying and simplifying all that it has gathered at every link.
struct InlineChains : llvm::PassInfoMixin<InlineChains> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

} // namespace unpoint::lower
