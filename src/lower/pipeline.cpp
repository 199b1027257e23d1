#include "lower/pipeline.h"

#include "core/stages.h"
#include "ir/debugging.h"
#include "lower/autodiff/differentiate.h"
#include "lower/autodiff/marks.h"
#include "lower/autodiff/prepare.h"
#include "lower/autodiff/shortcuts.h"
#include "lower/bytecode/interpret_cold_code.h"
#include "lower/calls/clone_by_region.h"
#include "lower/calls/coroutines.h"
#include "lower/calls/dynamic_stack.h"
#include "lower/calls/indirect_calls.h"
#include "lower/calls/known_functions.h"
#include "lower/calls/recursion.h"
#include "lower/calls/share_calls.h"
#include "lower/entry/assign_bindings.h"
#include "lower/entry/bind_arguments.h"
#include "lower/entry/constructors.h"
#include "lower/entry/destructors.h"
#include "lower/entry/drop_assumptions.h"
#include "lower/entry/grid.h"
#include "lower/entry/group_count.h"
#include "lower/entry/normalize.h"
#include "lower/entry/pack_buffers.h"
#include "lower/entry/push_constants.h"
#include "lower/entry/workgroup_variables.h"
#include "lower/forms.h"
#include "lower/heap/confine_atomics.h"
#include "lower/heap/link_heap.h"
#include "lower/heap/prepare_heap.h"
#include "lower/heap/private_blocks.h"
#include "lower/optimize.h"
#include "lower/pointers/atomics.h"
#include "lower/pointers/check_bounds.h"
#include "lower/pointers/half_arrays.h"
#include "lower/pointers/large_data.h"
#include "lower/pointers/lasting_regions.h"
#include "lower/pointers/lengths.h"
#include "lower/pointers/limits.h"
#include "lower/pointers/lower_pointers.h"
#include "lower/pointers/memory_intrinsics.h"
#include "lower/pointers/merge_regions.h"
#include "lower/pointers/narrow_stores.h"
#include "lower/pointers/orderings.h"
#include "lower/pointers/packed_fields.h"
#include "lower/pointers/promote_variables.h"
#include "lower/pointers/relative_tables.h"
#include "lower/pointers/share_accesses.h"
#include "lower/pointers/storage_kinds.h"
#include "lower/pointers/strides.h"
#include "lower/pointers/thin_checks.h"
#include "lower/pointers/vectorize_variables.h"
#include "lower/pointers/wide_atomics.h"
#include "lower/prints/expand_prints.h"
#include "lower/prints/flush_lines.h"
#include "lower/report_unsupported.h"
#include "lower/scalars/dot_products.h"
#include "lower/scalars/doubles.h"
#include "lower/scalars/flatten_values.h"
#include "lower/scalars/legalize_scalars.h"
#include "lower/scalars/link_maths.h"
#include "lower/scalars/long_maths.h"
#include "lower/scalars/narrow_integers.h"
#include "lower/scalars/recurrences.h"
#include "lower/scalars/subnormals.h"
#include "lower/scalars/unsigned_to_float.h"
#include "lower/shields.h"
#include "lower/stages/discards.h"
#include "lower/stages/helpers.h"
#include "lower/stages/index_bases.h"
#include "lower/stages/restrictions.h"
#include "lower/stages/variables.h"
#include "lower/stand_ins.h"
#include "lower/statics/few_values.h"
#include "lower/statics/gather.h"
#include "lower/statics/hold.h"
#include "lower/statics/place.h"
#include "lower/subgroups/convergence.h"
#include "lower/subgroups/expected_lanes.h"
#include "lower/subgroups/half_products.h"
#include "lower/subgroups/iterations.h"
#include "lower/subgroups/link_subgroups.h"
#include "lower/subgroups/stores_in_step.h"
#include "lower/sync/lane_divergence.h"
#include "lower/sync/mark_barriers.h"
#include "lower/sync/match_barriers.h"
#include "lower/sync/progress.h"
#include "lower/sync/reducible.h"
#include "lower/sync/scheduler.h"
#include "lower/sync/waits.h"
#include "lower/textures/handles.h"
#include "lower/textures/lower_textures.h"
#include "lower/traps/lower_traps.h"
#include "lower/unwinding/dynamic_casts.h"
#include "lower/unwinding/lower_unwinding.h"

namespace unpoint::lower {
namespace {

enum class When : uint8_t { Always, IfPreviousChanged, InStage, InReverseMode, UnlessMirrored, IfUnoptimized };

struct Step {
  std::string_view name;
  PassFunction *run;
  When when = When::Always; ///< "previous" is the last step that always runs
  Forms needs = 0;
  Forms gives = 0;
  std::optional<Quirk> quirk; ///< that it works round; without that it does not run
};

using namespace form;
constexpr Forms plainCalls = plainControl | directCalls | noAssumptions | fixedAllocas;
constexpr Forms plainMemory = noRecursion | noMemoryIntrinsics | wordAtomics | flat;

// clang-format off
constexpr Step earlySteps[] = {
    // While the module still has Clang's marks of coroutines, its `type_info` constants and its landing pads.
    {"split-coroutines", splitCoroutines},
    {"lower-dynamic-casts", lowerDynamicCasts},
    {"lower-unwinding", lowerUnwinding},
    {.name = "normalize", .run = normalize, .gives = plainControl},
    {"notice-subnormals", noticeSubnormals},
    {"expand-relative-tables", expandRelativeTables},
    {"bind-stage-variables", bindStageVariables},
    {"refuse-kernel-functions", refuseKernelFunctions},
    {"bind-arguments", bindArguments},
    {"call-constructors", callConstructors},
    {"call-destructors", callDestructors},
    {"flush-lines", flushLines},
    {"prepare-heap", prepareHeap},
    {"hold-statics", holdStatics},
    {"keep-stores-in-step", keepStoresInStep},
    {"link-subgroups", linkSubgroups},
    // Each of these three puts its code before all that the entry point has so far.
    {"call-library-constructors", callLibraryConstructors},
    {"initialize-workgroup-variables", initializeWorkgroupVariables},
    {"skip-surplus-invocations", skipSurplusInvocations},
    {"replace-known-functions", replaceKnownFunctions},
    {"smooth-interpolations", smoothInterpolations},
    {"declare-derivative-marks", declareDerivativeMarks},
    // These come before any optimization, which would move subgroup operations out of loops, copy barriers into
    // branches and delete bad accesses.
    {"keep-in-iterations", keepInIterations},
    {"mark-barriers", markBarriers},
    {"check-bounds", checkBounds},
    {"add-shields", addShields},
    {"optimize", optimize},

    // Once unrolling has shown where the elements of matrices come from.
    {"find-half-products", findHalfProducts},
    {"optimize-again", optimizeAgain, When::IfPreviousChanged},

    // Inlining has already made most calls direct. The rest may reveal known functions, and more to inline.
    {.name = "resolve-indirect-calls", .run = resolveIndirectCalls, .needs = plainControl, .gives = directCalls},
    {"replace-known-functions", replaceKnownFunctions, When::IfPreviousChanged},
    {"mark-barriers", markBarriers, When::IfPreviousChanged},
    {"optimize-again", optimizeAgain, When::IfPreviousChanged},

    {.name = "check-expected-lanes", .run = checkExpectedLanes, .needs = directCalls},
    {"optimize-again", optimizeAgain, When::IfPreviousChanged},

    // Once inlining has shown which static each access means.
    {.name = "place-statics", .run = placeStatics, .needs = directCalls},
    {"release-statics", releaseStatics},
    {"mark-barriers", markBarriers, When::IfPreviousChanged},
    {"optimize-again", optimizeAgain, When::IfPreviousChanged},

    {"promote-blocks", promoteBlocks},
    {"optimize-again", optimizeAgain, When::IfPreviousChanged},
    {.name = "allocate-privately", .run = allocatePrivately, .when = When::InStage, .needs = directCalls},

    // Once inlining has shown which texture and sampler most accesses mean.
    {.name = "lower-textures", .run = lowerTextures, .needs = directCalls},
};

// Once for each derivative, while floats are still floats and maths functions still calls. Since these may not run at
// all, they give no form.
constexpr Step derivativeSteps[] = {
    // One function.
    {.name = "allocate-privately", .run = allocatePrivately, .needs = directCalls},
    {"add-shields", addShields},
    {"drop-assumptions", dropAssumptions},
    {"lower-dynamic-allocas", lowerDynamicAllocas},
    {"refuse-convergent-recursion", refuseConvergentRecursion},
    {"remove-recursion", removeRecursion},
    {.name = "inline-all-calls", .run = inlineAllCalls, .needs = directCalls},
    {"optimize-again", optimizeAgain, When::IfPreviousChanged},
    {"drop-assumptions", dropAssumptions, When::IfPreviousChanged},
    {"unroll-short-loops", unrollShortLoops, When::InReverseMode},
    // Of scalars.
    {"split-maths", splitMaths},
    {"add-shields", addShields},
    {"flatten-values", flattenValues},
    {"split-vector-accesses", splitVectorAccesses},
    {"expand-copies", expandCopies},
    {"tidy", tidy},
    // A branch that is folded only once barriers are matched could turn an arm into a way out of their loop.
    {"optimize-again", optimizeAgain, When::IfUnoptimized},
    {"recover-selects", recoverSelects},
    // With control flow that can be mirrored.
    {"match-barriers", matchBarriers},
    {"make-reducible", makeReducible},
    {"schedule-invocations", scheduleInvocations},
    {"merge-returns", mergeReturns},
    {"canonicalize-loops", canonicalizeLoops},
    // Nothing from here to the derivative puts one number in place of an equal one.
    {"drop-shields", dropShields},
    {"expose-strides", exposeStrides},
    {.name = "differentiate", .run = differentiate, .needs = directCalls},
    {"mark-barriers", markBarriers},
    {"optimize-again", optimizeAgain},
};

constexpr Step stepsAfterDerivatives[] = {
    // With no derivative, these are left only where a call through a pointer has become direct.
    {"drop-derivative-marks", dropDerivativeMarks},
    {"remove-stand-ins", removeStandIns},
    // Once it shows whether a derivative reads a sampler's modes.
    {"retire-handles", retireHandles},
};

constexpr Step lateSteps[] = {
    // After optimization has folded and dropped what it can, and before the library's tables have to be lowered.
    {.name = "link-long-maths", .run = linkLongMaths, .needs = directCalls},
    {"optimize-again", optimizeAgain, When::IfPreviousChanged},
    {"expand-prints", expandPrints},
    {"warn-of-soft-doubles", warnOfSoftDoubles},
    {.name = "link-maths", .run = linkMaths, .needs = directCalls},

    // While atomics are still the program's own.
    {.name = "confine-heap-atomics", .run = confineHeapAtomics, .needs = directCalls},
    {"number-few-values", numberFewValues},
    {.name = "choose-wide-atomics", .run = chooseWideAtomics, .needs = directCalls},
    {.name = "yield-in-waits", .run = yieldInWaits, .needs = directCalls},

    // While the source's promises that loops end are still there.
    {"mark-progress", markProgress},

    // From here on memory moves about, so nothing that was inferred about it may remain.
    {.name = "drop-assumptions", .run = dropAssumptions, .gives = noAssumptions},
    {.name = "measure-stacked-locals", .run = measureStackedLocals, .needs = directCalls},
    {.name = "lower-dynamic-allocas", .run = lowerDynamicAllocas, .gives = fixedAllocas},
    {.name = "expand-memory-intrinsics", .run = expandMemoryIntrinsics, .gives = noMemoryIntrinsics},
    {.name = "relax-atomics", .run = relaxAtomics, .needs = directCalls | noMemoryIntrinsics},
    {.name = "link-heap", .run = linkHeap, .needs = directCalls},
    {.name = "expand-atomics", .run = expandAtomics, .gives = wordAtomics},
    {.name = "refuse-convergent-recursion", .run = refuseConvergentRecursion, .needs = directCalls},
    // While every function still has its own body, for the chain of calls in a message.
    {"report-unsupported", reportUnsupported},
    {.name = "remove-recursion", .run = removeRecursion, .needs = plainCalls, .gives = noRecursion},
    {.name = "flatten-values", .run = flattenValues, .needs = directCalls, .gives = flat},
    {.name = "demote-doubles", .run = demoteDoubles, .needs = flat},

    // Cloning tells regions apart, lengths need them apart, and merging joins what still has to be reached together.
    {.name = "clone-by-region", .run = cloneByRegion, .needs = directCalls | noRecursion},
    {.name = "expand-lengths", .run = expandLengths, .needs = fixedAllocas | noRecursion},
    {"expand-storage-kinds", expandStorageKinds},
    {.name = "narrow-counters", .run = narrowCounters, .needs = flat},
    {"pass-group-count", passGroupCount},
    {"add-index-bases", addIndexBases},
    {"allow-for-packed-fields", allowForPackedFields},
    {"check-memory-limits", checkMemoryLimits},
    {.name = "number-lasting-regions", .run = numberLastingRegions, .needs = flat},
    {.name = "merge-regions", .run = mergeRegions, .needs = fixedAllocas | noRecursion},
    {"expose-strides", exposeStrides},
    {.name = "share-accesses", .run = shareAccesses, .needs = flat},
    {.name = "lower-pointers", .run = lowerPointers, .needs = plainCalls | plainMemory, .gives = noPointers},
    {.name = "gather-statics", .run = gatherStatics, .needs = noPointers},
    {"simplify", simplify},
    // These need the indices that have just become constant or equal.
    {.name = "lower-narrow-stores", .run = lowerNarrowStores, .needs = noPointers},
    {.name = "promote-variables", .run = promoteVariables, .needs = noPointers},
    {"simplify", simplify, When::IfPreviousChanged},
    {.name = "vectorize-variables", .run = vectorizeVariables, .needs = noPointers},
    {"simplify", simplify, When::IfPreviousChanged},
    {.name = "join-swapped-pairs", .run = joinSwappedPairs, .needs = noPointers},
    {.name = "load-region-numbers", .run = loadRegionNumbers, .needs = noPointers},
    {.name = "move-large-data", .run = moveLargeData, .needs = noPointers},
    // After the last clean-up that can prove a write, a derivative or a trap dead.
    {.name = "refuse-kernel-accesses", .run = refuseKernelAccesses, .needs = noPointers},
    {.name = "release-helper-invocations", .run = releaseHelperInvocations, .needs = noPointers},
    {.name = "defer-discards", .run = deferDiscards, .needs = noPointers},
    // While a trap still differs from a return.
    {.name = "thin-checks", .run = thinChecks, .needs = noPointers},
    {.name = "find-divergent-lanes", .run = findDivergentLanes, .needs = directCalls | noRecursion, .quirk = Quirk::Divergence},
    // Those of reverse mode match by their place, and the kernel's own were matched before it.
    {.name = "match-barriers", .run = matchBarriers, .when = When::UnlessMirrored, .needs = directCalls | noRecursion},
    {.name = "lower-traps", .run = lowerTraps, .needs = noPointers, .gives = noTraps},

    {.name = "find-dot-products", .run = findDotProducts, .needs = noPointers},
    // Simplifying removes most of an emulation's limbs, but can bring back any width or intrinsic.
    {"legalize-scalars", legalizeScalars},
    {"simplify", simplify, When::IfPreviousChanged},
    {"legalize-scalars", legalizeScalars, When::IfPreviousChanged},
    {.name = "convert-in-halves", .run = convertUnsignedInHalves, .quirk = Quirk::UnsignedToFloat},
    {"tidy", tidy},
    {"convert-half-accesses", convertHalfAccesses},
    {"report-unsupported", reportUnsupported},
    // Now that sizes are final, emulation included.
    {.name = "interpret-cold-code", .run = interpretColdCode, .needs = noPointers | noTraps | noRecursion},
    {.name = "share-calls", .run = shareCalls, .needs = noRecursion},
    {"settle-stage-variables", settleStageVariables},
    {"choose-push-constants", choosePushConstants},
    // Last of those that change branches, because simplifying branches can tangle loops again.
    {.name = "make-reducible", .run = makeReducible, .needs = plainControl, .gives = reducible},
    {.name = "schedule-invocations", .run = scheduleInvocations, .needs = directCalls | noRecursion | reducible},
    {"settle-subgroups", settleSubgroups},
    // Now that every internal buffer is known.
    {.name = "pack-buffers", .run = packBuffers, .needs = noPointers},
    {"assign-bindings", assignBindings},
};

// In place of the late steps, for a CPU. It keeps its pointers, its stack, its numbers and its own maths functions.
constexpr Step cpuSteps[] = {
    {"expand-prints", expandPrints},
    {.name = "link-opencl-maths", .run = linkOpenClMaths, .needs = directCalls},
    {.name = "link-heap", .run = linkHeap, .needs = directCalls},
    {"drop-assumptions", dropAssumptions},
    {.name = "measure-stacked-locals", .run = measureStackedLocals, .needs = directCalls},
    {"expand-lengths", expandLengths},
    {"expand-storage-kinds", expandStorageKinds},
};
// clang-format on

/// `forms` are those that must hold afterwards.
bool runStep(const Step &step, Forms forms, llvm::Module &module, Context &context, PassLog &log) {
  const auto print = [&] { return ir::print(module); };
  const auto verify = [&] {
    const std::string fault = ir::verify(module);
    return fault.empty() ? checkForms(module, forms) : fault;
  };
  bool changed = false;
  log.run(step.name, [&] { changed = step.run(module, context); }, {print, verify});
  if (changed) context.analyses.invalidate();
  return changed;
}

bool isDue(When when, bool previousChanged, const Context &context) {
  switch (when) {
  case When::Always: break;
  case When::IfPreviousChanged: return previousChanged;
  case When::InStage: return !abilitiesOf(context.signature.stage).hasWorkgroups;
  case When::InReverseMode: return context.takesReverseDerivative();
  case When::UnlessMirrored: return !context.hasReverseMode();
  case When::IfUnoptimized: return !context.options.optimize;
  }
  return true;
}

/// Adds to `forms` those that the steps give. Returns whether lowering goes on.
bool runSteps(std::span<const Step> steps, Forms &forms, llvm::Module &module, Context &context, PassLog &log) {
  bool changed = false;
  for (const Step &step : steps) {
    if (step.needs & ~forms) internalError("pass '", step.name, "' comes before one that it needs");
    forms |= step.gives;
    if (step.quirk && !context.target.has(*step.quirk)) continue;
    if (!isDue(step.when, changed, context)) continue;
    const bool changes = runStep(step, forms, module, context, log);
    if (step.when == When::Always) changed = changes;
    if (context.diagnostics.failed() || context.needsReconvergence) return false;
  }
  return true;
}

/// Of the steps of one name, the first outside differentiation says what the pass needs and gives.
const Step *stepNamed(std::string_view name) {
  for (const std::span<const Step> steps :
       {std::span<const Step>(earlySteps), {stepsAfterDerivatives}, {lateSteps}, {derivativeSteps}, {cpuSteps}})
    if (const auto step = std::ranges::find(steps, name, &Step::name); step != steps.end()) return &*step;
  return nullptr;
}

void lowerUpTo(std::span<const Step> lastSteps, llvm::Module &module, Context &context, PassLog &log) {
  Forms forms = 0;
  if (!runSteps(earlySteps, forms, module, context, log)) return;
  for (context.derivative = 0; context.derivative < context.specialization.derivatives.size(); ++context.derivative)
    if (!runSteps(derivativeSteps, forms, module, context, log)) return;
  if (runSteps(stepsAfterDerivatives, forms, module, context, log)) runSteps(lastSteps, forms, module, context, log);
}

} // namespace

void lowerEntry(llvm::Module &module, Context &context, PassLog &log) { lowerUpTo(lateSteps, module, context, log); }

void lowerForCpu(llvm::Module &module, Context &context, PassLog &log) { lowerUpTo(cpuSteps, module, context, log); }

bool runPass(std::string_view name, llvm::Module &module, Context &context, PassLog &log) {
  const Step *step = stepNamed(name);
  if (!step) return false;
  if (const std::string fault = checkForms(module, step->needs); !fault.empty())
    context.diagnostics.error({}, concat("pass '", name, "' cannot take this module: ", fault));
  else
    runStep(*step, step->needs | step->gives, module, context, log);
  return true;
}

} // namespace unpoint::lower
