#include "lower/sync/returns.h"

#include "ir/limits.h"
#include "lower/analyses.h"

#include <llvm/IR/CFG.h>
#include <llvm/Transforms/Utils/UnifyFunctionExitNodes.h>

using namespace llvm;

namespace unpoint::lower {

bool mergeManyReturns(Module &module, Context & /*context*/) {
  bool changed = false;
  for (Function &function : module) {
    size_t waysOut = 0;
    for (const BasicBlock &block : function)
      if (isa<ReturnInst>(block.getTerminator())) waysOut += pred_size(&block);
    if (waysOut <= ir::maxEarlyReturns) continue;
    runLlvmPass(function, UnifyFunctionExitNodesPass());
    changed = true;
  }
  return changed;
}

} // namespace unpoint::lower
