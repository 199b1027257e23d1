#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

namespace unpoint::lower::autodiff {

/// An integer or a pointer that each iteration of a loop moves by the same amount.
struct Induction {
  llvm::Value *start;
  llvm::Value *step;
  llvm::Instruction *advance; ///< an `add`, a `sub` or a `getelementptr`
};

inline std::optional<Induction> inductionOf(const llvm::Value &value, const llvm::LoopInfo &loops) {
  const auto *phi = llvm::dyn_cast<llvm::PHINode>(&value);
  if (!phi || !loops.isLoopHeader(phi->getParent())) return std::nullopt;
  const llvm::Loop &loop = *loops.getLoopFor(phi->getParent());
  auto *advance = llvm::dyn_cast<llvm::Instruction>(phi->getIncomingValueForBlock(loop.getLoopLatch()));
  using enum llvm::Instruction::BinaryOps;
  if (!advance || advance->getNumOperands() != 2) return std::nullopt;
  if (advance->getOpcode() != Add && advance->getOpcode() != Sub && !llvm::isa<llvm::GetElementPtrInst>(advance))
    return std::nullopt;
  const unsigned own = advance->getOpcode() == Add && advance->getOperand(1) == phi ? 1 : 0;
  llvm::Value *step = advance->getOperand(1 - own);
  if (advance->getOperand(own) != phi || !loop.isLoopInvariant(step)) return std::nullopt;
  return Induction{phi->getIncomingValueForBlock(loop.getLoopPreheader()), step, advance};
}

} // namespace unpoint::lower::autodiff
