#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/CFG.h>

namespace unpoint::ir {

using InstructionTest = llvm::function_ref<bool(const llvm::Instruction &)>;

/// Whether a path in its function leads from `start`, which counts, to a goal with nothing that blocks it on the way.
inline bool mayReach(const llvm::Instruction &start, InstructionTest isGoal, InstructionTest blocks) {
  llvm::DenseSet<const llvm::BasicBlock *> seen;
  for (llvm::SmallVector<const llvm::Instruction *> work = {&start}; !work.empty();) {
    const llvm::Instruction &instruction = *work.pop_back_val();
    if (blocks(instruction)) continue;
    if (isGoal(instruction)) return true;
    if (!instruction.isTerminator()) {
      work.push_back(instruction.getNextNode());
      continue;
    }
    for (const llvm::BasicBlock *next : successors(&instruction))
      if (seen.insert(next).second) work.push_back(&next->front());
  }
  return false;
}

} // namespace unpoint::ir
