#pragma once

#include <llvm/IR/PassManager.h>

namespace unpoint::lower {

/// Where a branch only repeats the choice that led to it, as after an iterator's `next`, sends each edge straight to
/// where it will go. Then runs more passes, if that changed the function. It copies no barrier.
///
/// This is LLVM's jump threading, which by itself declines to run for a GPU.
class IfThreaded : public llvm::PassInfoMixin<IfThreaded> {
public:
  explicit IfThreaded(llvm::FunctionPassManager afterwards) : afterwards(std::move(afterwards)) {}

  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

private:
  llvm::FunctionPassManager afterwards;
};

} // namespace unpoint::lower
