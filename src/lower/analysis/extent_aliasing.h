#pragma once

#include <llvm/Analysis/AliasAnalysis.h>

namespace llvm {
class AssumptionCache;
} // namespace llvm

namespace unpoint::lower {

/// Tells two accesses to one variable apart by the ranges of their indices. So the count of a stack stays in a register
/// while the array beside it is written.
struct ExtentAliasing : llvm::AnalysisInfoMixin<ExtentAliasing> {
  class Result : public llvm::AAResultBase {
  public:
    Result(const llvm::DataLayout &layout, llvm::AssumptionCache &assumptions)
        : layout(layout), assumptions(assumptions) {}

    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): LLVM calls it through a template
    llvm::AliasResult alias(const llvm::MemoryLocation &first, const llvm::MemoryLocation &second,
                            llvm::AAQueryInfo &query, const llvm::Instruction *at);
    static bool invalidate(llvm::Function &, const llvm::PreservedAnalyses &,
                           llvm::FunctionAnalysisManager::Invalidator &) {
      return false;
    }

  private:
    const llvm::DataLayout &layout;
    llvm::AssumptionCache &assumptions;
  };

  static Result run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
  static inline llvm::AnalysisKey Key; // NOLINT(readability-identifier-naming)
};

} // namespace unpoint::lower
