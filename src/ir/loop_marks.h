// How a front end says which loops the source has a call in: by the order of its blocks, or call by call.
#pragma once

#include <llvm/IR/Instructions.h>

namespace unpoint::ir {

constexpr llvm::StringLiteral loopMark = "unpoint.loop";
constexpr llvm::StringLiteral writtenInMark = "unpoint.written_in";

constexpr llvm::StringLiteral sourceOrderMark = "unpoint.source_order";

inline void markBlocksInSourceOrder(llvm::Function &function) {
  function.setMetadata(sourceOrderMark, llvm::MDNode::get(function.getContext(), {}));
}

inline void markWrittenIn(llvm::Instruction &call, llvm::BasicBlock &header) {
  llvm::LLVMContext &llvm = call.getContext();
  llvm::Instruction &end = *header.getTerminator();
  if (!end.getMetadata(loopMark)) end.setMetadata(loopMark, llvm::MDNode::getDistinct(llvm, {}));
  llvm::MDNode *own = llvm::MDNode::get(llvm, {end.getMetadata(loopMark)});
  call.setMetadata(writtenInMark, llvm::MDNode::concatenate(call.getMetadata(writtenInMark), own));
}

inline bool isMarkedWrittenIn(const llvm::Instruction &call, const llvm::BasicBlock &header) {
  const llvm::MDNode *loops = call.getMetadata(writtenInMark);
  return loops && is_contained(loops->operands(), header.getTerminator()->getMetadata(loopMark));
}

} // namespace unpoint::ir
