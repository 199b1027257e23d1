#include "lower/calls/share_calls.h"

#include "ir/reachable.h"
#include "lower/analyses.h"
#include "lower/calls/state_machine.h"
#include "lower/subgroups/convergence.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// A driver may inline up to this many instructions, or a few times the module's own if that is more.
constexpr uint64_t leastBudget = 20000;
constexpr uint64_t allowedGrowth = 3;
/// Sharing a function smaller than this would cost more than its copies do.
constexpr uint64_t leastShared = 100;

using Sizes = DenseMap<const Function *, uint64_t>;

/// The instructions of each function once all of its calls are inlined.
Sizes inlinedSizes(ArrayRef<Function *> calleesFirst) {
  Sizes sizes;
  for (const Function *function : calleesFirst) {
    uint64_t total = 0;
    for (const Instruction &instruction : instructions(*function)) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      total = SaturatingAdd<uint64_t>(total, 1, call ? sizes.lookup(call->getCalledFunction()) : 0);
    }
    sizes[function] = total;
  }
  return sizes;
}

} // namespace

bool isTooLargeInlined(Module &module) {
  const uint64_t size = inlinedSizes(ir::calleesFirst(module)).lookup(&ir::entryOf(module));
  return size > std::max(leastBudget, allowedGrowth * module.getInstructionCount());
}

bool shareCalls(Module &module, Context & /*context*/) {
  // In one loop, lanes would meet at a subgroup operation whichever call they came from.
  if (!isTooLargeInlined(module) || !convergingFunctions(module).empty()) return false;
  const std::vector<Function *> functions = ir::calleesFirst(module);
  const Sizes sizes = inlinedSizes(functions);
  // A caller is larger than its callees, so these include the entry point and all between it and them.
  const auto shared =
      filter_to_vector(functions, [&](const Function *function) { return sizes.lookup(function) >= leastShared; });
  if (none_of(shared, [](const Function *function) { return function->hasNUsesOrMore(2); })) return false;
  // After a switch, a driver merges every variable from every arm. In a tree of branches it merges only what changed.
  runLlvmPass(joinInOneLoop(shared, std::nullopt), LowerSwitchPass());
  return true;
}

} // namespace unpoint::lower
