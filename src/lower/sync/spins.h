// Tells a loop that waits for another invocation from one that merely uses atomics.
//
// A loop spins if something that others may change sends it round, and the iteration brings it no nearer to its end. An
// iteration does so if it fails to swap a value that it has just read, since another invocation then has succeeded. It
// also does if it passes a barrier, counts towards an exit, or moves on to another address. In doubt, a loop spins.
#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::lower {

/// An edge by which a loop goes round in vain.
struct Spin {
  llvm::BasicBlock *latch;
  llvm::BasicBlock *header;
  llvm::Instruction *read;                      ///< one of those that send it round
  llvm::SmallVector<llvm::CallInst *, 0> calls; ///< those that bear on it, whose bodies may show that it is no spin
};

struct Spins {
  std::vector<Spin> certain;
  /// These seem to advance, but nothing bounds them: the next address may be the first again, or the step zero. Or
  /// their lanes go round together, and so can wait only for other subgroups.
  std::vector<Spin> possible;
};

/// Needs direct calls, and atomics as the program has them.
Spins findSpins(llvm::Module &module);

} // namespace unpoint::lower
