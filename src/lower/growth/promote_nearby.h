#pragma once

#include <llvm/IR/PassManager.h>

namespace unpoint::lower {

/// In a function of many blocks, turns the locals that are stored more than once into SSA values. This visits the
/// blocks in which a local is live, where LLVM's promotion visits all that its stores dominate: most of the function,
/// for each.
bool promoteNearby(llvm::Function &function);

struct PromoteNearby : llvm::PassInfoMixin<PromoteNearby> {
  static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager & /*analyses*/) {
    return promoteNearby(function) ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
  }
};

} // namespace unpoint::lower
