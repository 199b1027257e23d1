// LLVM's two passes that clean up control flow, less the steps whose time is quadratic in a large function.
#pragma once

#include <llvm/IR/PassManager.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>

namespace unpoint::lower {

/// SimplifyCFG, which traces each switch's selector through any number of phis. Where switches are many, this hides
/// their selectors from it.
struct SimplifyBranches : llvm::PassInfoMixin<SimplifyBranches> {
  explicit SimplifyBranches(const llvm::SimplifyCFGOptions &options) : pass(options) {}
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

  llvm::SimplifyCFGPass pass;
};

/// ADCE, which searches a list of blocks for each live branch. Among many blocks, all branches are taken to be live.
struct RemoveDeadCode : llvm::PassInfoMixin<RemoveDeadCode> {
  static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

/// SimplifyCFG would remove a chain of empty blocks, such as ends a run of `else if`s, one by one, and move the inputs
/// of their phis each time. This leads branches past them in a large function, while it has no such phis yet.
struct SkipEmptyBlocks : llvm::PassInfoMixin<SkipEmptyBlocks> {
  static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

} // namespace unpoint::lower
