#pragma once

#include <llvm/IR/Instructions.h>

namespace unpoint::ir {

/// A load, a store or an atomic operation.
struct MemoryAccess {
  llvm::Value *pointer;
  llvm::Type *type;
  llvm::Align alignment;
  bool writes;
  bool isAtomic; ///< or volatile: other invocations may be using the same bytes
};
std::optional<MemoryAccess> accessAt(const llvm::Instruction &instruction);

} // namespace unpoint::ir
