#pragma once

#include <llvm/IR/Instructions.h>

namespace unpoint::ir {

/// Moves the fixed `alloca`s of the first block to its start, so that splitting the block leaves none of them behind.
inline void gatherFixedAllocas(llvm::Function &function) {
  llvm::BasicBlock &entry = function.getEntryBlock();
  const llvm::BasicBlock::iterator firstOther = entry.getFirstNonPHIOrDbgOrAlloca();
  for (llvm::Instruction &instruction : make_early_inc_range(make_range(firstOther, entry.end())))
    if (auto *local = llvm::dyn_cast<llvm::AllocaInst>(&instruction); local && local->isStaticAlloca())
      local->moveBefore(firstOther);
}

/// What an `alloca` or a global holds.
inline llvm::Type *heldType(const llvm::Value &variable) {
  if (const auto *local = llvm::dyn_cast<llvm::AllocaInst>(&variable)) return local->getAllocatedType();
  return llvm::cast<llvm::GlobalValue>(variable).getValueType();
}

} // namespace unpoint::ir
