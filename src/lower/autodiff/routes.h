#pragma once

#include "lower/autodiff/kernel.h"

namespace unpoint::lower::autodiff {

/// The way back along one edge.
struct Way {
  llvm::BasicBlock *from; ///< the edge's source
  /// The loops that the edge leaves, innermost first, each with the number of its last iteration.
  llvm::SmallVector<std::pair<const llvm::Loop *, llvm::Value *>, 1> loops;
  llvm::BasicBlock *stop = nullptr; ///< the next block that the sweep visits
};

struct Stop {
  /// None at the entry. At a loop's header, that from before the loop, then that from the iteration before.
  llvm::SmallVector<Way, 2> ways;
  llvm::Value *selector = nullptr; ///< the index of the way that was taken, if there is a choice and this is no header
};

/// The blocks that the reverse sweep must visit, and how it finds its way among them. It passes over branches and loops
/// that have no work for it, so nothing need be recorded of those. Adds to the kernel the values that tell the way.
class Routes {
public:
  /// `busy` has the blocks with work, and `merging` those among them where that depends on the way.
  Routes(const Kernel &kernel, llvm::BasicBlock &exit, const llvm::DenseSet<const llvm::BasicBlock *> &busy,
         const llvm::DenseSet<const llvm::BasicBlock *> &merging);

  /// In the kernel's order.
  const llvm::MapVector<llvm::BasicBlock *, Stop> &stops() const { return stopList; }
  llvm::BasicBlock *firstStop() const { return nextStop.at(&exit); }
  /// Whether an invocation that reaches the block may go on to return, rather than trap.
  bool returns(const llvm::BasicBlock &block) const { return returning.contains(&block); }

private:
  void visit(llvm::BasicBlock &block, bool isBusy, bool isMerging);
  Way wayAlong(llvm::BasicBlock &from, llvm::BasicBlock &to);
  llvm::Value *lastIteration(const llvm::Loop &loop, llvm::BasicBlock &from, llvm::BasicBlock &to);
  llvm::Value *selectorFor(llvm::BasicBlock &block, llvm::MutableArrayRef<Way> ways) const;

  const Kernel &kernel;
  llvm::BasicBlock &exit;
  llvm::DenseSet<const llvm::BasicBlock *> returning;
  llvm::DenseSet<const llvm::Loop *> busyLoops;
  llvm::DenseMap<const llvm::BasicBlock *, llvm::BasicBlock *> nextStop; ///< for the sweep, from the end of each block
  llvm::DenseMap<const llvm::Loop *, llvm::PHINode *> counters;
  llvm::MapVector<llvm::BasicBlock *, Stop> stopList;
};

} // namespace unpoint::lower::autodiff
