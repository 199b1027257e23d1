#include "lower/analysis/pauses.h"

#include "core/diagnostics.h"
#include "ir/calls.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "ir/reconvergence.h"

#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace unpoint::lower {

Pauses::Pauses(Module &module) {
  SmallVector<Function *> roots;
  for (Function &function : module)
    if (!function.use_empty() && (ir::operationOf(function) == Op::Barrier || function.getName() == ir::yieldMarker))
      roots.push_back(&function);
  functions = ir::withCallers(roots);
}

bool Pauses::isAt(const Instruction &instruction) const {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && includes(call->getCalledFunction());
}

void inlinePauses(Module &module) {
  const Pauses pauses(module);
  const Function &entry = ir::entryOf(module);
  for (Function *function : ir::calleesFirst(module)) {
    if (function == &entry || !pauses.includes(function)) continue;
    for (CallInst *call : ir::callsOf(*function)) {
      InlineFunctionInfo unused;
      if (!InlineFunction(*call, unused, false, nullptr, false).isSuccess()) internalError("cannot inline a barrier");
    }
    function->eraseFromParent();
  }
}

} // namespace unpoint::lower
