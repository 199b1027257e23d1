#include "lower/sync/reducible.h"

#include "ir/operations.h"
#include "ir/reachable.h"
#include "ir/source.h"
#include "lower/analysis/llvm_analyses.h"
#include "lower/subgroups/convergence.h"
#include "lower/sync/scheduler.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

struct Irreducibility {
  bool exists = false;
  bool holdsBarrier = false;
};

Irreducibility findIrreducibility(Function &function) {
  CycleInfo cycles;
  cycles.compute(function);
  Irreducibility found;
  for (const Cycle *outermost : cycles.toplevel_cycles()) {
    for (const Cycle *cycle : depth_first(outermost)) {
      if (cycle->isReducible()) continue;
      found.exists = true;
      found.holdsBarrier |=
          any_of(cycle->blocks(), [](const BasicBlock *block) { return any_of(*block, ir::waitsForOthers); });
    }
  }
  return found;
}

} // namespace

bool makeReducible(Module &module, Context &context) {
  bool changed = false;
  const std::vector<Function *> functions = ir::calleesFirst(module);
  for (Function *function : reverse(functions)) {
    changed |= EliminateUnreachableBlocks(*function);
    const Irreducibility irreducibility = findIrreducibility(*function);
    if (!irreducibility.exists) continue;
    if (irreducibility.holdsBarrier && convergingFunctions(module).contains(function)) {
      context.diagnostics.error(ir::positionOf(*function),
                                "a function that uses subgroup operations cannot jump into a loop where invocations "
                                "synchronize; give the loop one way in");
      return changed;
    }
    if (irreducibility.holdsBarrier) demandScheduler(module);
    runLlvmPass(*function, LowerSwitchPass()); // the next pass takes only two-way branches
    // In LLVM 22 it mixes up the phis of a block that branches to itself, or to two entries of one cycle.
    SplitAllCriticalEdges(*function);
    runLlvmPass(*function, FixIrreduciblePass());
    changed = true;
  }
  return changed;
}

} // namespace unpoint::lower
