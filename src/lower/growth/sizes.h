// Keeps passes away from the functions on which their time grows too fast.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/PassManager.h>

namespace unpoint::lower {

using FunctionTest = bool(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

/// Runs one sequence of passes on the functions that pass a test, and another on the rest.
struct Depending : llvm::PassInfoMixin<Depending> {
  Depending(FunctionTest *test, llvm::FunctionPassManager ifSo,
            llvm::FunctionPassManager ifNot = llvm::FunctionPassManager())
      : test(test), ifSo(std::move(ifSo)), ifNot(std::move(ifNot)) {}

  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses) {
    return (test(function, analyses) ? ifSo : ifNot).run(function, analyses);
  }

  FunctionTest *test;
  llvm::FunctionPassManager ifSo, ifNot;
};

/// For passes that search back through many blocks from each load or branch.
inline bool hasModestSize(llvm::Function &function, llvm::FunctionAnalysisManager & /*analyses*/) {
  constexpr size_t maxBlocks = 1000;
  return function.size() <= maxBlocks;
}

/// For loop passes, which visit a block once for each loop around it.
inline bool hasShallowLoops(llvm::Function &function, llvm::FunctionAnalysisManager &analyses) {
  constexpr unsigned maxDepth = 16;
  return llvm::all_of(analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder(),
                      [](const llvm::Loop *loop) { return loop->getLoopDepth() <= maxDepth; });
}

} // namespace unpoint::lower
