#include "lower/pipeline.h"

#include "lower/calls/clone_by_region.h"
#include "lower/calls/dynamic_stack.h"
#include "lower/calls/indirect_calls.h"
#include "lower/calls/known_functions.h"
#include "lower/calls/recursion.h"
#include "lower/calls/report_unsupported.h"
#include "lower/calls/traps.h"
#include "lower/entry/bind_arguments.h"
#include "lower/entry/constructors.h"
#include "lower/entry/drop_assumptions.h"
#include "lower/entry/group_count.h"
#include "lower/entry/normalize.h"
#include "lower/optimize.h"
#include "lower/pointers/check_bounds.h"
#include "lower/pointers/lengths.h"
#include "lower/pointers/lower_pointers.h"
#include "lower/pointers/memory_intrinsics.h"
#include "lower/pointers/merge_regions.h"
#include "lower/pointers/narrow_stores.h"
#include "lower/pointers/promote_variables.h"
#include "lower/scalars/flatten_values.h"
#include "lower/scalars/legalize_scalars.h"
#include "lower/sync/atomics.h"
#include "lower/sync/mark_barriers.h"
#include "lower/sync/reducible.h"

#include <llvm/IR/Verifier.h>

namespace unpoint::lower {
namespace {

enum class When : uint8_t { Always, IfPreviousChanged };

struct Step {
  std::string_view name;
  PassFunction *run;
  When when = When::Always;
};

// clang-format off
constexpr Step steps[] = {
    {"normalize", normalize},
    {"bind-arguments", bindArguments},
    {"call-constructors", callConstructors},
    {"replace-known-functions", replaceKnownFunctions},
    // These two come before any optimization, which would copy barriers into branches and delete bad accesses.
    {"mark-barriers", markBarriers},
    {"check-bounds", checkBounds},
    {"optimize", optimize},

    // Inlining has already made most calls direct. The rest may reveal known functions, and more to inline.
    {"resolve-indirect-calls", resolveIndirectCalls},
    {"replace-known-functions", replaceKnownFunctions, When::IfPreviousChanged},
    {"mark-barriers", markBarriers, When::IfPreviousChanged},
    {"optimize", optimize, When::IfPreviousChanged},

    // From here on memory moves about, so nothing that was inferred about it may remain.
    {"drop-assumptions", dropAssumptions},
    {"lower-dynamic-allocas", lowerDynamicAllocas},
    {"expand-memory-intrinsics", expandMemoryIntrinsics},
    {"expand-atomics", expandAtomics},
    // While every function still has its own body, for the chain of calls in a message.
    {"report-unsupported", reportUnsupported},
    {"remove-recursion", removeRecursion},
    {"flatten-values", flattenValues},

    // Cloning tells regions apart, lengths need them apart, and merging joins what still has to be reached together.
    {"clone-by-region", cloneByRegion},
    {"expand-lengths", expandLengths},
    {"pass-group-count", passGroupCount},
    {"merge-regions", mergeRegions},
    {"lower-pointers", lowerPointers},
    {"simplify", simplify},
    // These need the indices that have just become constant or equal.
    {"merge-narrow-stores", mergeNarrowStores},
    {"promote-variables", promoteVariables},
    {"simplify", simplify, When::IfPreviousChanged},
    // After the last clean-up that can prove a trap dead.
    {"lower-traps", lowerTraps},

    // Simplifying removes most of an emulation's limbs, but can bring back any width or intrinsic.
    {"legalize-scalars", legalizeScalars},
    {"simplify", simplify, When::IfPreviousChanged},
    {"legalize-scalars", legalizeScalars, When::IfPreviousChanged},
    {"tidy", tidy},
    {"report-unsupported", reportUnsupported},
    // Last, because simplifying branches can tangle loops again.
    {"make-reducible", makeReducible},
};
// clang-format on

bool runStep(const Step &step, llvm::Module &module, Context &context, PassLog &log) {
  const auto print = [&] {
    std::string text;
    llvm::raw_string_ostream(text) << module;
    return text;
  };
  const auto verify = [&] {
    std::string fault;
    llvm::raw_string_ostream out(fault);
    llvm::verifyModule(module, &out);
    return fault;
  };
  bool changed = false;
  log.run(step.name, [&] { changed = step.run(module, context); }, {print, verify});
  return changed;
}

} // namespace

void lowerEntry(llvm::Module &module, Context &context, PassLog &log) {
  bool changed = false;
  for (const Step &step : steps) {
    if (step.when == When::Always)
      changed = runStep(step, module, context, log);
    else if (changed)
      runStep(step, module, context, log);
    if (context.diagnostics.failed()) return;
  }
}

bool runPass(std::string_view name, llvm::Module &module, Context &context, PassLog &log) {
  const auto *step = std::ranges::find(steps, name, &Step::name);
  if (step == std::end(steps)) return false;
  runStep(*step, module, context, log);
  return true;
}

} // namespace unpoint::lower
