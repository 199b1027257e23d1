#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace unpoint::ir {

/// A marker that does nothing, and that is convergent: LLVM sends no path round the block that calls it.
constexpr llvm::StringLiteral reconvergenceMarker = "unpoint.reconverge";
/// A marker where an invocation waits for another, and so must let the others run. Right after the marker above,
/// it is left out if a subgroup operation may follow.
constexpr llvm::StringLiteral yieldMarker = "unpoint.yield";

/// Calls one of the above.
inline llvm::CallInst *markControl(llvm::IRBuilderBase &builder, llvm::StringRef marker) {
  llvm::Module &module = *builder.GetInsertBlock()->getModule();
  auto *declared = llvm::cast<llvm::Function>(module.getOrInsertFunction(marker, builder.getVoidTy()).getCallee());
  declared->setConvergent();
  declared->setDoesNotThrow();
  declared->setWillReturn();
  declared->setOnlyAccessesInaccessibleMemory();
  return builder.CreateCall(declared);
}

inline bool callsMarker(const llvm::Instruction &instruction, llvm::StringRef marker) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call && call->getCalledOperand()->getName() == marker;
}

} // namespace unpoint::ir
