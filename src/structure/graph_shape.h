#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace unpoint::structure {

/// What the structurer needs to know of a reducible control-flow graph.
class GraphShape {
public:
  explicit GraphShape(llvm::Function &function);

  struct Facts {
    unsigned order = 0;   ///< in reverse post-order
    unsigned entries = 0; ///< its predecessors, but for those that it dominates
    unsigned weight = 0;  ///< the blocks that it dominates
    /// The loop in whose body it is written. A short way out of a loop counts as inside, where it needs no flag.
    const llvm::Loop *loop = nullptr;
    bool onlyReturns = false; ///< so it can be repeated wherever it is reached
  };
  const Facts &operator[](const llvm::BasicBlock *block) const { return facts.find(block)->second; }

  /// The loop that starts at `block`, if one does.
  const llvm::Loop *loopAt(const llvm::BasicBlock *block) const {
    return loops.isLoopHeader(block) ? loops.getLoopFor(block) : nullptr;
  }

private:
  void adoptShortExits(const llvm::Loop &loop);

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::DenseMap<const llvm::BasicBlock *, Facts> facts;
};

} // namespace unpoint::structure
