// Keeps the optimizer from changing a derivative that is yet to be taken.
//
// Two numbers can be equal and have different derivatives, yet under `x == 2` LLVM puts the constant in place of `x`.
// So a comparison gets its operands through a *shield*: a call that returns its argument, and that LLVM cannot see
// through. What it then learns is true of the shield, which nothing else uses.
#pragma once

#include "lower/context.h"

#include <llvm/IR/PassManager.h>

namespace unpoint::lower {

/// If a derivative is asked for, shields all that is compared or switched on and may hold a float's bits. The first
/// operand of a minimum or maximum gets a shield too, since it wins ties and must stay the first.
PassFunction addShields;

/// Removes the shields of what has turned out to have no derivative, such as a counter that has left memory.
struct LiftShields : llvm::PassInfoMixin<LiftShields> {
  static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

/// Removes them all.
PassFunction dropShields;

} // namespace unpoint::lower
