#include "lower/analysis/llvm_analyses.h"

#include "lower/analysis/extent_aliasing.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/DemandedBits.h>
#include <llvm/Analysis/EphemeralValuesCache.h>
#include <llvm/Analysis/InlineAdvisor.h>
#include <llvm/Analysis/LastRunTrackingAnalysis.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/MemoryDependenceAnalysis.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/SimpleLoopUnswitch.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

bool indexesSmallLocal(const Loop &loop) {
  constexpr uint64_t smallBytes = 512;
  for (const BasicBlock *block : loop.blocks()) {
    for (const Instruction &instruction : *block) {
      const auto *address = dyn_cast_or_null<Instruction>(getLoadStorePointerOperand(&instruction));
      const auto *local =
          address && loop.contains(address) ? dyn_cast<AllocaInst>(getUnderlyingObject(address)) : nullptr;
      const std::optional<TypeSize> size = local ? local->getAllocationSize(block->getDataLayout()) : std::nullopt;
      if (size && size->getFixedValue() <= smallBytes) return true;
    }
  }
  return false;
}

class GpuCostModel final : public TargetTransformInfoImplCRTPBase<GpuCostModel> {
public:
  explicit GpuCostModel(const DataLayout &layout) : TargetTransformInfoImplCRTPBase(layout) {}

  bool hasBranchDivergence(const Function * /*function*/) const override { return true; }
  // The inputs may have been compiled for different processors, which means nothing here.
  bool areInlineCompatible(const Function * /*caller*/, const Function * /*callee*/) const override { return true; }

  /// A small local array stays in registers only if the loops that index it are unrolled, which is worth much code.
  void getUnrollingPreferences(Loop *loop, ScalarEvolution & /*evolution*/, TTI::UnrollingPreferences &preferences,
                               OptimizationRemarkEmitter * /*remarks*/) const override {
    constexpr unsigned instructionsForAnArray = 2500;
    // Copies of an inner loop cost a driver much more than their size says.
    constexpr unsigned instructionsAroundLoops = 600;
    if (!loop->getHeader()->getParent()->hasOptSize() && indexesSmallLocal(*loop))
      preferences.Threshold = loop->isInnermost() ? instructionsForAnArray : instructionsAroundLoops;
    preferences.MaxCount = 1; // unrolling in part is left to the driver
  }
};

template <class... Analysis, class Manager> void add(Manager &manager) {
  (manager.registerPass([] { return Analysis(); }), ...);
}

/// Types say nothing here. LLVM moves accesses as if storage kept its type, which that of a `std::variant` does not.
AAManager aliasAnalyses() {
  AAManager manager;
  manager.registerFunctionAnalysis<BasicAA>();
  manager.registerFunctionAnalysis<ScopedNoAliasAA>();
  manager.registerFunctionAnalysis<ExtentAliasing>();
  return manager;
}

// With no library to call, no pass invents a call.
const TargetLibraryInfoImpl &noLibrary() {
  static const TargetLibraryInfoImpl library = [] {
    TargetLibraryInfoImpl empty{Triple("nvptx64")};
    empty.disableAllFunctions();
    return empty;
  }();
  return library;
}

} // namespace

Analyses::Analyses() {
  add<PassInstrumentationAnalysis, ShouldRunExtraSimpleLoopUnswitch>(loops);
  add<PassInstrumentationAnalysis, AssumptionAnalysis, BasicAA, BlockFrequencyAnalysis, BranchProbabilityAnalysis,
      CycleAnalysis, DemandedBitsAnalysis, DominatorTreeAnalysis, EphemeralValuesAnalysis, LastRunTrackingAnalysis,
      LazyValueAnalysis, LoopAnalysis, MemoryDependenceAnalysis, MemorySSAAnalysis, OptimizationRemarkEmitterAnalysis,
      PostDominatorTreeAnalysis, ScalarEvolutionAnalysis, ScopedNoAliasAA, ShouldNotRunFunctionPassesAnalysis,
      ExtentAliasing>(functions);
  add<PassInstrumentationAnalysis, FunctionAnalysisManagerCGSCCProxy>(callGraph);
  add<PassInstrumentationAnalysis, CallGraphAnalysis, InlineAdvisorAnalysis, LastRunTrackingAnalysis,
      LazyCallGraphAnalysis, ProfileSummaryAnalysis>(modules);
  functions.registerPass(aliasAnalyses);
  functions.registerPass([] { return TargetLibraryAnalysis(noLibrary()); });
  functions.registerPass([] {
    return TargetIRAnalysis([](const Function &function) {
      return TargetTransformInfo(std::make_unique<GpuCostModel>(function.getDataLayout()));
    });
  });

  modules.registerPass([&] { return FunctionAnalysisManagerModuleProxy(functions); });
  modules.registerPass([&] { return CGSCCAnalysisManagerModuleProxy(callGraph); });
  callGraph.registerPass([&] { return ModuleAnalysisManagerCGSCCProxy(modules); });
  functions.registerPass([&] { return CGSCCAnalysisManagerFunctionProxy(callGraph); });
  functions.registerPass([&] { return ModuleAnalysisManagerFunctionProxy(modules); });
  functions.registerPass([&] { return LoopAnalysisManagerFunctionProxy(loops); });
  loops.registerPass([&] { return FunctionAnalysisManagerLoopProxy(functions); });
}

bool runLlvmPasses(Module &module, ModulePassManager passes) {
  Analyses analyses;
  return !passes.run(module, analyses.modules).areAllPreserved();
}

bool runLlvmPasses(Module &module, FunctionPassManager passes) {
  ModulePassManager adapted;
  adapted.addPass(createModuleToFunctionPassAdaptor(std::move(passes)));
  return runLlvmPasses(module, std::move(adapted));
}

} // namespace unpoint::lower
