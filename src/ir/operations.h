// The operations of core/operations.def that LLVM has no instruction for, as calls to `unpoint.<name>.<types>`.
//
// One that names a variable takes it as its first argument. A vector travels as a struct of its lanes.
#pragma once

#include "core/operations.h"

#include <llvm/IR/IRBuilder.h>

namespace unpoint::ir {

/// Declares the function, with attributes that tell LLVM what it may do with a call.
llvm::Function *declareOperation(llvm::Module &module, Op op, llvm::FunctionType *type);

llvm::CallInst *callOperation(llvm::IRBuilderBase &builder, Op op, llvm::Type *result,
                              llvm::ArrayRef<llvm::Value *> arguments = {});

std::optional<Op> operationOf(const llvm::Function &function);
/// The operation that `value` calls, if it is such a call.
std::optional<Op> operationCalledBy(const llvm::Value &value);

/// Whether it is a barrier, or a call that may reach one.
inline bool waitsForOthers(const llvm::Instruction &instruction) {
  return llvm::isa<llvm::CallInst>(instruction) && llvm::cast<llvm::CallInst>(instruction).isConvergent();
}

} // namespace unpoint::ir
