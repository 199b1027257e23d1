#include "lower/optimize.h"

#include "ir/reachable.h"
#include "lower/analysis/llvm_analyses.h"
#include "lower/growth/clean_up.h"
#include "lower/growth/inline_chains.h"
#include "lower/growth/inlined_size.h"
#include "lower/growth/limit_scans.h"
#include "lower/growth/promote_nearby.h"
#include "lower/growth/sizes.h"
#include "lower/shields.h"
#include "lower/threading.h"

#include <llvm/Transforms/IPO/AlwaysInliner.h>
#include <llvm/Transforms/IPO/ArgumentPromotion.h>
#include <llvm/Transforms/IPO/DeadArgumentElimination.h>
#include <llvm/Transforms/IPO/FunctionAttrs.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/IPO/GlobalOpt.h>
#include <llvm/Transforms/IPO/Inliner.h>
#include <llvm/Transforms/IPO/SCCP.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/CorrelatedValuePropagation.h>
#include <llvm/Transforms/Scalar/DeadStoreElimination.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/IndVarSimplify.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopDeletion.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Scalar/LowerConstantIntrinsics.h>
#include <llvm/Transforms/Scalar/LowerExpectIntrinsic.h>
#include <llvm/Transforms/Scalar/MemCpyOptimizer.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/Sink.h>
#include <llvm/Transforms/Scalar/TailRecursionElimination.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// In LLVM's units of 5 an instruction. Well above a CPU's, since a pointer to a local keeps it out of registers.
constexpr int generousBudget = 1500;
/// Where calls will be shared, each copy costs its full size.
constexpr int thriftyBudget = 150;
/// About what the call itself costs.
constexpr int smallestBudget = 25;

template <class Manager, class... Pass> Manager sequence(Pass... passes) {
  Manager manager;
  (manager.addPass(std::move(passes)), ...);
  return manager;
}

template <class... Pass> auto onFunctions(Pass... passes) {
  return createModuleToFunctionPassAdaptor(sequence<FunctionPassManager>(std::move(passes)...));
}

template <class... Pass> auto onUnoptimizedFunctions(Pass... passes) {
  const auto lacksMark = [](Function &function, FunctionAnalysisManager &) {
    return !function.hasFnAttribute(optimizedMark);
  };
  return createModuleToFunctionPassAdaptor(Depending(lacksMark, sequence<FunctionPassManager>(std::move(passes)...)));
}

/// Threads jumps, and runs these passes on the functions that this changed.
template <class... Pass> Depending ifThreaded(Pass... passes) {
  return {threadJumps, sequence<FunctionPassManager>(InvalidateAllAnalysesPass(), std::move(passes)...)};
}

auto splitLocals() { return sequence<FunctionPassManager>(SROAPass(SROAOptions::ModifyCFG), LiftShields()); }
SimplifyBranches simplifyBranches(SimplifyCFGOptions options = {}) {
  return SimplifyBranches(options.convertSwitchRangeToICmp(true));
}
IPSCCPPass propagateConstants() { return {IPSCCPOptions(false)}; }

ModuleInlinerWrapperPass inliner(int budget) {
  ModuleInlinerWrapperPass pass(getInlineParams(budget), false);
  pass.getPM().addPass(ArgumentPromotionPass());
  pass.getPM().addPass(createCGSCCToFunctionPassAdaptor(
      sequence<FunctionPassManager>(splitLocals(), EarlyCSEPass(), InstCombinePass(), simplifyBranches(),
                                    ifThreaded(InstCombinePass(), simplifyBranches()))));
  pass.getPM().addPass(PostOrderFunctionAttrsPass());
  return pass;
}

/// An iterator's `next` becomes `i + (i < end)`, followed by a branch on the same test. Moved behind the branch, that
/// is `i + 1`, which the loop passes understand.
auto useBranchConditions() {
  return sequence<FunctionPassManager>(SinkingPass(), EarlyCSEPass(), CorrelatedValuePropagationPass());
}

auto loopPasses() {
  return sequence<FunctionPassManager>(
      createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), true),
      createFunctionToLoopPassAdaptor(sequence<LoopPassManager>(IndVarSimplifyPass(false), LoopDeletionPass())),
      LoopUnrollPass(LoopUnrollOptions().setPeeling(false).setPartial(false).setRuntime(false).setUpperBound(false)));
}

auto numberValues() {
  const GVNOptions options = GVNOptions().setPRE(false);
  return Depending(hasModestSize, sequence<FunctionPassManager>(GVNPass(options)),
                   sequence<FunctionPassManager>(EarlyCSEPass(true), GVNPass(GVNOptions(options).setMemDep(false))));
}

auto loopsAndMemory() {
  return sequence<FunctionPassManager>(Depending(hasShallowLoops, loopPasses()), splitLocals(), numberValues(),
                                       MemCpyOptPass(), DSEPass(), InstCombinePass(), splitLocals(), RemoveDeadCode(),
                                       simplifyBranches());
}

bool inlineAndOptimize(Module &module, int budget) {
  return runLlvmPasses(
      module, sequence<ModulePassManager>(
                  onFunctions(LowerExpectIntrinsicPass(), SkipEmptyBlocks(), PromoteNearby(), splitLocals(),
                              simplifyBranches()),
                  InlineChains(), GlobalOptPass(), inliner(budget), propagateConstants(), GlobalOptPass(),
                  DeadArgumentEliminationPass(),
                  onFunctions(splitLocals(), LowerConstantIntrinsicsPass(), LimitScans(), useBranchConditions(),
                              TailCallElimPass(), loopsAndMemory(),
                              // An iterator that holds an array has only now left memory, and shows its loop.
                              ifThreaded(InstCombinePass(), simplifyBranches(), LimitScans(), loopsAndMemory())),
                  GlobalDCEPass()));
}

/// Returns whether that is final. If the program turns out small after all, it is left ready to be optimized for speed.
bool optimizeForSize(Module &module, const Context &context) {
  if (!context.options.optimizeSize && !hasTooManyBranches(module)) return false;
  // The wish to inline was for a CPU's sake, and would leave nothing to share.
  constexpr StringLiteral wishesInlining = "unpoint.always_inline";
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    if (function.hasFnAttribute(Attribute::AlwaysInline)) function.addFnAttr(wishesInlining);
    function.removeFnAttr(Attribute::AlwaysInline);
    function.addFnAttr(Attribute::OptimizeForSize);
  }
  inlineAndOptimize(module, smallestBudget);
  if (context.options.optimizeSize || hasTooManyBranches(module)) return true;
  for (Function &function : module) {
    function.removeFnAttr(Attribute::OptimizeForSize);
    if (function.hasFnAttribute(wishesInlining) && !function.hasFnAttribute(Attribute::NoInline))
      function.addFnAttr(Attribute::AlwaysInline);
  }
  return false;
}

long countIndirectCalls(Module &module) {
  return count_if(ir::instructionsOf<CallInst>(module), [](const CallInst *call) { return call->isIndirectCall(); });
}

} // namespace

bool optimize(Module &module, Context &context) {
  if (!context.options.optimize) {
    return runLlvmPasses(module, sequence<ModulePassManager>(AlwaysInlinerPass(false),
                                                             onFunctions(splitLocals(), LowerConstantIntrinsicsPass(),
                                                                         InstSimplifyPass(), simplifyBranches()),
                                                             GlobalDCEPass()));
  }
  if (optimizeForSize(module, context)) return true;
  // Whether the driver can inline everything cannot be told while many calls are indirect. Another round follows them.
  constexpr long manyCalls = 16;
  if (countIndirectCalls(module) >= manyCalls) {
    inlineAndOptimize(module, thriftyBudget);
    if (countIndirectCalls(module)) return true;
  }
  return inlineAndOptimize(module, generousBudget);
}

bool optimizeAgain(Module &module, Context &context) {
  if (!context.options.optimize) return optimize(module, context);
  if (optimizeForSize(module, context)) return true;
  return inlineAndOptimize(module, isTooLargeInlined(module) ? thriftyBudget : generousBudget);
}

bool simplify(Module &module, Context &context) {
  if (!context.options.optimize) return tidy(module, context);
  return runLlvmPasses(
      module, sequence<ModulePassManager>(
                  propagateConstants(), DeadArgumentEliminationPass(),
                  onUnoptimizedFunctions(RemoveDeadCode(), simplifyBranches(), EarlyCSEPass(true), InstCombinePass(),
                                         EarlyCSEPass(), simplifyBranches(SimplifyCFGOptions().hoistCommonInsts(true))),
                  GlobalDCEPass()));
}

bool tidy(Module &module, Context & /*context*/) {
  return runLlvmPasses(module,
                       sequence<ModulePassManager>(onFunctions(EarlyCSEPass(), RemoveDeadCode()), GlobalDCEPass()));
}

void promoteLocals(Function &function) {
  promoteNearby(function);
  SmallVector<AllocaInst *> locals;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *local = dyn_cast<AllocaInst>(&instruction); local && isAllocaPromotable(local)) locals.push_back(local);
  if (locals.empty()) return;
  DominatorTree dominators(function);
  PromoteMemToReg(locals, dominators);
}

} // namespace unpoint::lower
