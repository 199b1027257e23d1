#include "lower/sync/waits.h"

#include "core/text.h"
#include "ir/calls.h"
#include "ir/markers.h"
#include "ir/rejoin.h"
#include "lower/analyses.h"
#include "lower/growth/inline_deeply.h"
#include "lower/optimize.h"
#include "lower/subgroups/convergence.h"
#include "lower/sync/meeting.h"
#include "lower/sync/spins.h"

#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// A turn takes a barrier and a trip to memory, so this is a second or more.
constexpr uint32_t maxIdleTurns = 1U << 20;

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
  if (context.entry.stage != Stage::Compute)
    return {{"this loop waits for another invocation, which only a kernel can do",
             "update the value by one atomic operation, or by a loop of compare-and-swap"}};
  const auto isReverse = [](const Derivative &derivative) { return derivative.mode == Derivative::Mode::Reverse; };
  if (any_of(context.options.derivatives, isReverse))
    return {{"this loop waits for another invocation, which reverse mode cannot mirror", "order them by a barrier"}};
  return std::nullopt;
}

/// Needs all the spins of one loop.
void yieldOn(ArrayRef<Spin> spins) {
  BasicBlock *header = spins.front().header;
  Function &function = *header->getParent();
  IRBuilder<> builder(&function.getEntryBlock().front());
  AllocaInst *turns = builder.CreateAlloca(builder.getInt32Ty(), nullptr, "idle_turns");
  builder.CreateStore(builder.getInt32(0), turns);
  for (BasicBlock *from : predecessors(header))
    if (none_of(spins, [&](const Spin &spin) { return spin.latch == from; }))
      IRBuilder<>(from->getTerminator()).CreateStore(builder.getInt32(0), turns);
  for (const Spin &spin : spins) {
    Instruction *goRound = SplitBlockPredecessors(header, {spin.latch}, "")->getTerminator();
    goRound->setDebugLoc(spin.read->getDebugLoc());
    builder.SetInsertPoint(goRound);
    Value *count = builder.CreateAdd(builder.CreateLoad(builder.getInt32Ty(), turns), builder.getInt32(1));
    builder.CreateStore(count, turns);
    builder.SetInsertPoint(
        SplitBlockAndInsertIfThen(builder.CreateICmpEQ(count, builder.getInt32(maxIdleTurns)), goRound, true));
    ir::markTrap(builder, concat("this loop waited ", maxIdleTurns,
                                 " turns for another invocation; one in another workgroup may never run meanwhile"));
    builder.SetInsertPoint(goRound);
    ir::markControl(builder, ir::yieldMarker);
  }
}

} // namespace

bool yieldInWaits(Module &module, Context &context) {
  std::vector<Spin> spins = findSpins(module);
  if (spins.empty()) return false;
  if (inlineWhatBearsOn(spins, module)) {
    tidy(module, context);
    spins = findSpins(module);
  }
  if (const std::optional<ir::Unsupported> objection = objectionToWaits(context)) {
    for (const Spin &spin : spins) {
      IRBuilder<> builder(spin.read);
      ir::markUnsupported(builder, *objection);
    }
    return true;
  }
  SetVector<Function *> waiting;
  for (ArrayRef<Spin> rest = spins; !rest.empty();) {
    const ArrayRef<Spin> own = rest.take_while([&](const Spin &spin) { return spin.header == rest.front().header; });
    yieldOn(own);
    waiting.insert(own.front().header->getParent());
    rest = rest.drop_front(own.size());
  }
  for (Function *function : waiting) promoteLocals(*function);
  if (!waiting.empty()) demandOneMeetingPlace(module);
  return true;
}

} // namespace unpoint::lower
