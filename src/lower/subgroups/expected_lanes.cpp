#include "lower/subgroups/expected_lanes.h"

#include "ir/calls.h"
#include "ir/markers.h"
#include "ir/reachable.h"
#include "lower/analysis/divergence.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

/// The library's call that looks at the lanes, unless it has been inlined.
CallInst *testOf(const CallInst &verdict) {
  auto *test = dyn_cast<CallInst>(verdict.getArgOperand(0));
  return test && test->hasOneUse() && !test->getCalledFunction()->isDeclaration() ? test : nullptr;
}

void drop(CallInst &verdict) {
  CallInst *test = testOf(verdict);
  verdict.eraseFromParent();
  if (test) test->eraseFromParent();
}

/// The same lanes are active all through a block, so it need not name the same ones twice.
void dropRepeats(Module &module, const Function &marker) {
  DenseSet<std::pair<const BasicBlock *, const Value *>> tested;
  for (CallInst *call : ir::instructionsOf<CallInst>(module))
    if (const CallInst *test = call->getCalledFunction() == &marker ? testOf(*call) : nullptr)
      // The optimizer has dropped a mask that is the same in every call.
      if (!tested.insert({test->getParent(), test->arg_empty() ? nullptr : test->getArgOperand(0)}).second) drop(*call);
}

void trapOn(CallInst &verdict) {
  IRBuilder<> builder(&verdict);
  ir::markTrapIf(
      builder, verdict.getArgOperand(0),
      "a mask named this lane where it was not active; all lanes of a mask must reach the same call together");
  verdict.eraseFromParent();
}

} // namespace

bool checkExpectedLanes(Module &module, Context & /*context*/) {
  Function *marker = module.getFunction("unpoint.plan.trap_if_missed");
  if (!marker || marker->use_empty()) return false;
  if (findDivergence(module, Pauses(ir::withCallers({marker}))).missEachOther) {
    dropRepeats(module, *marker);
    for (CallInst *verdict : ir::callsOf(*marker)) trapOn(*verdict);
    return true;
  }
  for (CallInst *verdict : ir::callsOf(*marker)) drop(*verdict);
  if (Function *start = module.getFunction("forget_missed_lanes"))
    for (CallInst *call : ir::callsOf(*start)) call->eraseFromParent();
  return true;
}

} // namespace unpoint::lower
