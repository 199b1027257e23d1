#include "lower/sync/lane_divergence.h"

#include "lower/analysis/divergence.h"
#include "lower/subgroups/convergence.h"
#include "lower/subgroups/plan.h"
#include "lower/sync/scheduler.h"

namespace unpoint::lower {

bool findDivergentLanes(llvm::Module &module, Context &context) {
  const Pauses convergent(convergingFunctions(module));
  if (convergent.empty() || SubgroupPlan(context).deviceLanes == 1) return false;
  const Divergence divergence = findDivergence(module, convergent);
  context.needsReconvergence = divergence.missEachOther || !divergence.departures.empty() || needsScheduler(module);
  return false;
}

} // namespace unpoint::lower
