#pragma once

#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>

namespace unpoint::lower {

/// Whether each iteration that ends at `latch` compares a counter with a bound, and may leave on that alone. A counter
/// is a variable of the loop, or an atomic, to which the iteration adds a constant.
bool isCounted(const llvm::Cycle &cycle, const llvm::BasicBlock &latch, const llvm::DominatorTree &dominators);

/// The conditions any of which, by itself, sends control from this block out of the loop. To trap is no way out.
llvm::SmallVector<llvm::Value *> exitConditions(const llvm::Cycle &cycle, const llvm::BasicBlock &block);

} // namespace unpoint::lower
