#include "lower/growth/inline_deeply.h"

#include "ir/calls.h"

#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace unpoint::lower {

SetVector<Function *> inlineDeeply(Module &module, SmallVector<CallBase *, 0> calls,
                                   function_ref<bool(Function &)> isKept) {
  constexpr unsigned maxInstructions = 20'000;
  SmallPtrSet<Function *, 8> recursive;
  for (const ir::RecursiveCycle &cycle : ir::recursiveCycles(module)) recursive.insert_range(cycle);
  SetVector<Function *> grown;
  for (unsigned size = 0; !calls.empty() && size < maxInstructions;) {
    CallBase &call = *calls.pop_back_val();
    Function *caller = call.getFunction();
    Function *callee = call.getCalledFunction();
    if (!callee || callee->isDeclaration() || callee->isVarArg() || recursive.contains(callee) || isKept(*callee))
      continue;
    InlineFunctionInfo inlined;
    if (!InlineFunction(call, inlined, false, nullptr, false).isSuccess()) continue;
    size += callee->getInstructionCount();
    grown.insert(caller);
    append_range(calls, inlined.InlinedCallSites);
  }
  return grown;
}

} // namespace unpoint::lower
