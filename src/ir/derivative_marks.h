// Calls of the symbols of <unpoint/derivative.h>, for the compiler's own use.
#pragma once

#include "core/text.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace unpoint::ir {

/// Lets the optimizer treat it as arithmetic.
inline void describeDerivativeMark(llvm::Function &mark) {
  mark.setDoesNotAccessMemory();
  mark.setDoesNotThrow();
  mark.setWillReturn();
}

inline llvm::Value *callDerivativeMark(llvm::IRBuilderBase &builder, llvm::StringRef name,
                                       llvm::ArrayRef<llvm::Value *> arguments) {
  llvm::Type *type = arguments.front()->getType();
  auto *signature = llvm::FunctionType::get(type, llvm::SmallVector<llvm::Type *>(arguments.size(), type), false);
  llvm::FunctionCallee mark = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      concat(name, type->isDoubleTy() ? "_f64" : ""), signature);
  describeDerivativeMark(*llvm::cast<llvm::Function>(mark.getCallee()));
  return builder.CreateCall(mark, arguments);
}

/// `value`, with a derivative of zero.
inline llvm::Value *stopGradient(llvm::IRBuilderBase &builder, llvm::Value *value) {
  return callDerivativeMark(builder, "unpoint_stop_gradient", {value});
}

/// `value`, with the derivative of `lender` added to its own.
inline llvm::Value *addDerivativeOf(llvm::IRBuilderBase &builder, llvm::Value *value, llvm::Value *lender) {
  return callDerivativeMark(builder, "unpoint_add_slope", {value, lender, llvm::ConstantFP::get(value->getType(), 1)});
}

} // namespace unpoint::ir
