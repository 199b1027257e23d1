#include "lower/growth/inline_chains.h"

#include "ir/reachable.h"

#include <llvm/Analysis/InlineCost.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// The last links are left to LLVM, which does better for simplifying each before it goes on.
constexpr unsigned shortChain = 8;
/// In instructions. A function that has gained this many is too large for LLVM to inline in its turn.
constexpr unsigned maxGain = 6000;

CallInst *onlyCallOf(Function &function) {
  auto *call = function.hasOneUse() ? dyn_cast<CallInst>(function.user_back()) : nullptr;
  const bool isOnlyCall = call && call->getCalledFunction() == &function && call->getFunction() != &function;
  return isOnlyCall && function.hasLocalLinkage() && !call->isNoInline() ? call : nullptr;
}

} // namespace

PreservedAnalyses InlineChains::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  DenseMap<const Function *, unsigned> linksBelow;
  std::vector<Function *> links;
  for (Function *function : ir::calleesFirst(module)) {
    const CallInst *call = onlyCallOf(*function);
    if (!call) continue;
    const unsigned below = linksBelow.lookup(function);
    unsigned &ofCaller = linksBelow[call->getFunction()];
    ofCaller = std::max(ofCaller, below + 1);
    if (below >= shortChain) links.push_back(function);
  }

  DenseMap<const Function *, unsigned> gains;
  for (Function *function : reverse(links)) {
    CallInst *call = onlyCallOf(*function);
    if (!call || !isInlineViable(*function).isSuccess()) continue;
    Function &caller = *call->getFunction();
    const unsigned gain = gains.lookup(&caller) + function->getInstructionCount();
    InlineFunctionInfo info;
    if (gain > maxGain || !InlineFunction(*call, info, /*MergeAttributes=*/true).isSuccess()) continue;
    gains[&caller] = gain;
    // Not erased, since analyses may still refer to it.
    function->deleteBody();
  }
  return gains.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

} // namespace unpoint::lower
