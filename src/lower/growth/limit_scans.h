#pragma once

#include <llvm/IR/PassManager.h>

namespace unpoint::lower {

/// Splits blocks of a large function, to bound two searches that LLVM does not:
///
/// - Sinking compares each load with every later store of its block, so long blocks are cut.
/// - For each loop, scalar evolution collects conditions back to the nearest block with two incoming edges. So a long
///   run of loops and early exits gets a branch with both edges to one block, every so often.
///
/// Simplifying branches undoes both.
struct LimitScans : llvm::PassInfoMixin<LimitScans> {
  static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

/// The second of those, for as long as this lives. It may leave empty blocks before and after loops.
class ShortRuns {
public:
  explicit ShortRuns(llvm::Function &function);
  ShortRuns(const ShortRuns &) = delete;
  ShortRuns &operator=(const ShortRuns &) = delete;
  ~ShortRuns();

private:
  std::vector<llvm::BasicBlock *> split;
};

} // namespace unpoint::lower
