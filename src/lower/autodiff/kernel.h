#pragma once

#include "lower/autodiff/replicas.h"

namespace llvm {
class DominatorTree;
class LazyValueInfo;
class PostDominatorTree;
class ScalarEvolution;
} // namespace llvm

namespace unpoint::lower::autodiff {

/// A prepared entry point, and what is known of it. All of this holds until blocks are added to the function.
struct Kernel {
  llvm::Function &function;
  Context &context;
  bool isReverse;
  bool isReplay;
  bool isLast; ///< no derivative will be taken of this one
  const llvm::DominatorTree &dominators;
  const llvm::PostDominatorTree &postDominators;
  const llvm::LoopInfo &loops;
  llvm::ScalarEvolution &evolution;
  llvm::LazyValueInfo &ranges;
  const Order &order;
  const Accesses &accesses;
  const Replicas replicas;

  llvm::Module &module() const { return *function.getParent(); }
  /// The innermost loop around it, if any.
  const llvm::Loop *loopOf(const llvm::Instruction &instruction) const {
    return loops.getLoopFor(instruction.getParent());
  }
};

} // namespace unpoint::lower::autodiff
