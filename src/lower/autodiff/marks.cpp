#include "lower/autodiff/marks.h"

#include "ir/derivative_marks.h"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace unpoint::lower {

StringRef derivativeMarkOf(const Function &function) {
  StringRef name = function.getName();
  const bool isDouble = name.consume_back("_f64");
  const size_t parameters = name == "unpoint_stop_gradient" ? 1 : name == "unpoint_add_slope" ? 3 : 0;
  const auto isItsType = [&](const Type *type) { return isDouble ? type->isDoubleTy() : type->isFloatTy(); };
  const bool matches = parameters && function.isDeclaration() && function.arg_size() == parameters &&
                       all_of(function.getFunctionType()->subtypes(), isItsType);
  return matches ? name : "";
}

bool declareDerivativeMarks(Module &module, Context &context) {
  if (context.specialization.derivatives.empty()) return dropDerivativeMarks(module, context);
  for (Function &function : module)
    if (!derivativeMarkOf(function).empty()) ir::describeDerivativeMark(function);
  return true;
}

bool dropDerivativeMarks(Module &module, Context & /*context*/) {
  bool changed = false;
  for (Function &function : module) {
    if (derivativeMarkOf(function).empty()) continue;
    for (User *user : make_early_inc_range(function.users())) {
      auto *call = dyn_cast<CallInst>(user);
      if (!call || call->getCalledFunction() != &function) continue;
      call->replaceAllUsesWith(call->getArgOperand(0));
      call->eraseFromParent();
      changed = true;
    }
  }
  return changed;
}

} // namespace unpoint::lower
