#include "lower/sync/waits.h"

#include "core/stages.h"
#include "core/text.h"
#include "ir/calls.h"
#include "ir/markers.h"
#include "ir/reconvergence.h"
#include "lower/analysis/llvm_analyses.h"
#include "lower/growth/inline_deeply.h"
#include "lower/optimize.h"
#include "lower/subgroups/convergence.h"
#include "lower/sync/scheduler.h"
#include "lower/sync/spins.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// An iteration takes a barrier and a trip to memory, so this is a second or more.
constexpr uint32_t maxIdleIterations = 1U << 20;
/// An iteration takes a trip to memory, so this is longer than a desktop lets a dispatch last.
constexpr uint32_t maxUncountedIterations = 1U << 24;

void cleanUp(Function &function) {
  FunctionPassManager passes;
  for (int round = 0; round < 2; ++round) {
    passes.addPass(SROAPass(SROAOptions::ModifyCFG));
    passes.addPass(EarlyCSEPass());
    passes.addPass(InstCombinePass());
    passes.addPass(SimplifyCFGPass());
  }
  runLlvmPass(function, std::move(passes));
}

/// Atomics and iterators may hide behind calls, above all without optimization. Returns whether any was inlined.
bool inlineWhatBearsOn(ArrayRef<Spin> spins, Module &module) {
  const SetVector<Function *> converging = convergingFunctions(module);
  SetVector<CallBase *> calls;
  for (const Spin &spin : spins) calls.insert_range(spin.calls);
  const SetVector<Function *> changed =
      inlineDeeply(module, calls.takeVector(), [&](Function &callee) { return converging.contains(&callee); });
  for (Function *function : changed) cleanUp(*function);
  return !changed.empty();
}

std::optional<ir::Unsupported> objectionToWaits(const Context &context) {
  if (!abilitiesOf(context.signature.stage).hasWorkgroups)
    return {{"this loop waits for another invocation, which only a kernel can do",
             "update the value by one atomic operation, or by a loop of compare-and-swap"}};
  if (context.hasReverseMode())
    return {{"this loop waits for another invocation, which reverse mode cannot mirror", "order them by a barrier"}};
  return std::nullopt;
}

/// Such a loop mostly waits for an earlier workgroup, as a scan does, and then needs no turn of its own group's.
bool watchesBuffer(const Spin &spin) {
  const auto *load = dyn_cast<LoadInst>(spin.read);
  const auto *variable = load ? dyn_cast<GlobalVariable>(getUnderlyingObject(load->getPointerOperand())) : nullptr;
  return load && (!variable || ir::memoryOf(*variable) != ir::Memory::Workgroup);
}

/// Needs all the spins of one loop. Returns the branch by which each goes round, after the test.
SmallVector<Instruction *> limitIterations(ArrayRef<Spin> spins, uint32_t most, StringRef message) {
  BasicBlock *header = spins.front().header;
  IRBuilder<> builder(&header->getParent()->getEntryBlock().front());
  AllocaInst *iterations = builder.CreateAlloca(builder.getInt32Ty(), nullptr, "idle_turns");
  builder.CreateStore(builder.getInt32(0), iterations);
  for (BasicBlock *from : predecessors(header))
    if (none_of(spins, [&](const Spin &spin) { return spin.latch == from; }))
      IRBuilder<>(from->getTerminator()).CreateStore(builder.getInt32(0), iterations);
  SmallVector<Instruction *> branches;
  for (const Spin &spin : spins) {
    Instruction *goRound = branches.emplace_back(SplitBlockPredecessors(header, {spin.latch}, "")->getTerminator());
    goRound->setDebugLoc(spin.read->getDebugLoc());
    builder.SetInsertPoint(goRound);
    Value *count = builder.CreateAdd(builder.CreateLoad(builder.getInt32Ty(), iterations), builder.getInt32(1));
    builder.CreateStore(count, iterations);
    ir::markTrapIf(builder, builder.CreateICmpEQ(count, builder.getInt32(most)), message);
  }
  return branches;
}

/// As above, for the spins of any number of loops.
SmallVector<Instruction *> limitLoops(ArrayRef<Spin> spins, uint32_t most, StringRef message) {
  SmallVector<Instruction *> branches;
  while (!spins.empty()) {
    const ArrayRef<Spin> own = spins.take_while([&](const Spin &spin) { return spin.header == spins.front().header; });
    append_range(branches, limitIterations(own, most, message));
    spins = spins.drop_front(own.size());
  }
  return branches;
}

} // namespace

bool yieldInWaits(Module &module, Context &context) {
  Spins spins = findSpins(module);
  if (spins.certain.empty() && spins.possible.empty()) return false;
  if (!spins.certain.empty() && inlineWhatBearsOn(spins.certain, module)) {
    tidy(module, context);
    spins = findSpins(module);
  }
  if (const std::optional<ir::Unsupported> objection = objectionToWaits(context)) {
    for (const Spin &spin : std::exchange(spins.certain, {})) {
      IRBuilder<> builder(spin.read);
      ir::markUnsupported(builder, *objection);
    }
  }
  SetVector<Function *> changed;
  for (const Spin &spin : llvm::concat<const Spin>(spins.certain, spins.possible))
    changed.insert(spin.header->getParent());
  const std::string waited = concat("this loop waited ", maxIdleIterations,
                                    " turns for another invocation; one in another workgroup may never run meanwhile, "
                                    "and nor may any if a subgroup operation follows");
  const bool usesLanes = !convergingFunctions(module).empty();
  const SmallVector<Instruction *> branches = limitLoops(spins.certain, maxIdleIterations, waited);
  for (const auto [spin, goRound] : zip_equal(spins.certain, branches)) {
    IRBuilder<> builder(goRound);
    if (usesLanes && watchesBuffer(spin)) ir::markControl(builder, ir::reconvergenceMarker);
    ir::markControl(builder, ir::yieldMarker);
    demandScheduler(module);
  }
  limitLoops(spins.possible, maxUncountedIterations,
             concat("atomic reads sent this loop round ", maxUncountedIterations,
                    " times; to wait for another invocation, read one address until it changes"));
  for (Function *function : changed) promoteLocals(*function);
  return true;
}

} // namespace unpoint::lower
