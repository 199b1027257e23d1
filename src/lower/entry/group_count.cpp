#include "lower/entry/group_count.h"

#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/resources.h"

using namespace llvm;

namespace unpoint::lower {

bool passGroupCount(Module &module, Context &context) {
  if (context.target.knowsGroupCount) return false;
  bool changed = false;
  for (CallInst *call : ir::instructionsOf<CallInst>(module)) {
    if (ir::operationCalledBy(*call) != Op::GroupCount) continue;
    IRBuilder<> builder(call);
    Constant *counts = implicitParameter(module, context, ImplicitParameter::Role::NumGroups);
    Value *address = builder.CreateInBoundsGEP(call->getType(), counts, call->getArgOperand(0));
    call->replaceAllUsesWith(builder.CreateLoad(call->getType(), address));
    call->eraseFromParent();
    changed = true;
  }
  return changed;
}

} // namespace unpoint::lower
