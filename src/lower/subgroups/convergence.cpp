#include "lower/subgroups/convergence.h"

#include "core/subgroups.h"
#include "ir/calls.h"
#include "ir/markers.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "ir/reconvergence.h"
#include "lower/subgroups/plan.h"
#include "lower/textures/gradients.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

bool deviceBarrierServes(const Context &context) {
  const TargetDescription &target = context.target;
  return target.hasSubgroupBarrier && !target.has(Quirk::SubgroupBarriers) && !SubgroupPlan(context).usesMemory();
}

bool refuseRecursion(Module &module, const SetVector<Function *> &convergent, const ir::Unsupported &error) {
  if (convergent.empty()) return false;
  bool changed = false;
  for (const ir::RecursiveCycle &cycle : ir::recursiveCycles(module)) {
    Function *function = cycle.front();
    if (!convergent.contains(function)) continue;
    const auto isRecursive = [&](const Instruction &instruction) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      return call && is_contained(cycle, call->getCalledFunction());
    };
    IRBuilder<> builder(&*find_if(instructions(*function), isRecursive));
    ir::markUnsupported(builder, error);
    changed = true;
  }
  return changed;
}

} // namespace

SetVector<Function *> convergingFunctions(Module &module) {
  SmallVector<Function *> operations;
  for (Function &function : module)
    if (const std::optional<Op> op = ir::operationOf(function); op && infoOf(*op).effect == Effect::Converges)
      if (!function.use_empty()) operations.push_back(&function);
  return ir::withCallers(operations);
}

bool refuseConvergentRecursion(Module &module, Context & /*context*/) {
  const bool exchanges = refuseRecursion(module, convergingFunctions(module),
                                         {"a recursive function cannot use subgroup operations",
                                          "use them before or after the recursion, or write it as a loop"});
  return refuseRecursion(module, derivingFunctions(module),
                         {"a recursive function cannot take derivatives, or sample at an implicit level",
                          "take them before the recursion, or give the level"}) ||
         exchanges;
}

bool settleSubgroups(Module &module, Context &context) {
  const bool widens = !deviceBarrierServes(context);
  bool changed = false;
  for (CallInst *call : ir::instructionsOf<CallInst>(module)) {
    const std::optional<Op> op = ir::operationCalledBy(*call);
    if (ir::callsMarker(*call, ir::reconvergenceMarker)) {
      call->eraseFromParent();
      changed = true;
    } else if (op == Op::SubgroupBarrier && widens) {
      call->setCalledFunction(ir::declareOperation(module, Op::Barrier, call->getFunctionType()));
      changed = true;
    } else if (op && isSubgroupOperation(*op)) {
      context.layout.deviceSubgroupSize = context.target.subgroupSize;
    }
  }
  return changed;
}

} // namespace unpoint::lower
