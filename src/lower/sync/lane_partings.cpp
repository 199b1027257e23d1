#include "lower/sync/lane_partings.h"

#include "lower/subgroups/convergence.h"
#include "lower/subgroups/plan.h"
#include "lower/sync/meeting.h"
#include "lower/sync/partings.h"

namespace unpoint::lower {

bool findPartedLanes(llvm::Module &module, Context &context) {
  const Pauses meetings(convergingFunctions(module));
  if (meetings.empty() || SubgroupPlan(context).deviceLanes == 1) return false;
  const Partings partings = findPartings(module, meetings);
  context.needsReconvergence = partings.missEachOther || !partings.departures.empty() || mustMeetInOnePlace(module);
  return false;
}

} // namespace unpoint::lower
