#include "lower/sync/scheduler.h"

#include "ir/locals.h"
#include "ir/memory.h"
#include "ir/operations.h"
#include "ir/paths.h"
#include "ir/reachable.h"
#include "ir/reconvergence.h"
#include "ir/source.h"
#include "lower/analysis/llvm_analyses.h"
#include "lower/analysis/pauses.h"
#include "lower/optimize.h"
#include "lower/subgroups/convergence.h"
#include "lower/textures/gradients.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Scalar/Reg2Mem.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral demandMark = "unpoint.needs_scheduler";

/// An invocation's phase is one of these, or the number of its pause, from 1. Barriers come first.
constexpr uint32_t running = 0, finished = UINT32_MAX;

/// Whether a subgroup operation may follow with no barrier in between.
bool lanesConvergeAfter(const Instruction &yield, const SetVector<Function *> &converging) {
  const auto converges = [&](const Instruction &later) {
    return isa<CallInst>(later) && converging.contains(cast<CallInst>(later).getCalledFunction());
  };
  const auto isBarrier = [](const Instruction &later) { return ir::operationCalledBy(later) == Op::Barrier; };
  return ir::mayReach(yield, converges, isBarrier);
}

bool goesRound(const Loop &loop) {
  SetVector<const BasicBlock *> reached(from_range, successors(loop.getHeader()));
  for (size_t next = 0; next < reached.size(); ++next)
    if (loop.contains(reached[next])) reached.insert_range(successors(reached[next]));
  return reached.contains(loop.getHeader());
}

class Scheduler {
public:
  explicit Scheduler(Function &function) : function(function), builder(function.getContext()) {}

  void run(ArrayRef<Instruction *> barriers, ArrayRef<Instruction *> yields) {
    ir::gatherFixedAllocas(function);
    BasicBlock &entry = function.getEntryBlock();
    SmallVector<BasicBlock *> resumptions;
    for (Instruction *pause : llvm::concat<Instruction *const>(barriers, yields)) {
      resumptions.push_back(pause->getParent()->splitBasicBlock(pause));
      pause->eraseFromParent();
    }
    entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
    runLlvmPass(function, RegToMemPass());
    loops.analyze(DominatorTree(function));

    BasicBlock *start = entry.getSingleSuccessor();
    BasicBlock *iterationStart = newBlock();
    iterationEnd = newBlock();
    entry.getTerminator()->setSuccessor(0, iterationStart);
    builder.SetInsertPoint(&entry, entry.begin());
    phase = builder.CreateAlloca(builder.getInt32Ty(), nullptr, "phase");
    setPhase(running);
    for (BasicBlock &block : function)
      if (isa_and_present<ReturnInst>(block.getTerminator())) endIteration(block, finished);
    for (const auto [index, resumption] : enumerate(resumptions)) pauseBefore(*resumption, index + 1);
    const SmallVector<Loop *, 4> outerFirst = loops.getLoopsInPreorder();
    for (Loop *loop : reverse(outerFirst)) resumeThrough(*loop);

    builder.SetInsertPoint(iterationStart);
    builder.SetCurrentDebugLocation({});
    ir::callOperation(builder, Op::Barrier, builder.getVoidTy());
    if (!barriers.empty() && !yields.empty()) holdWhileAnyYields(barriers.size());
    dispatch(routes[nullptr], start);

    builder.SetInsertPoint(iterationEnd);
    // What an invocation does last must stay in the loop, before the others' next barrier.
    ir::markControl(builder, ir::reconvergenceMarker);
    BasicBlock *exit = newBlock();
    builder.CreateCondBr(builder.CreateICmpEQ(load(phase), builder.getInt32(finished)), exit, iterationStart);
    IRBuilder<>(exit).CreateRetVoid();
    promoteLocals(function);
  }

private:
  /// The next block on the way to where an invocation paused.
  struct Route {
    uint32_t phase;
    BasicBlock *next;
  };

  BasicBlock *newBlock() { return BasicBlock::Create(function.getContext(), "", &function); }
  Value *load(AllocaInst *local) { return builder.CreateLoad(builder.getInt32Ty(), local); }
  void setPhase(uint32_t value) { builder.CreateStore(builder.getInt32(value), phase); }

  void endIteration(BasicBlock &block, uint32_t reached) {
    builder.SetInsertPoint(block.getTerminator());
    setPhase(reached);
    ReplaceInstWithInst(block.getTerminator(), BranchInst::Create(iterationEnd));
  }

  void pauseBefore(BasicBlock &resumption, uint32_t number) {
    endIteration(*resumption.getSinglePredecessor(), number);
    builder.SetInsertPoint(&resumption.front());
    setPhase(running);
    routes[loops.getLoopFor(&resumption)].push_back({number, &resumption});
  }

  void dispatch(ArrayRef<Route> onwards, BasicBlock *otherwise) {
    SwitchInst *choice = builder.CreateSwitch(load(phase), otherwise);
    for (const Route &route : onwards) choice->addCase(builder.getInt32(route.phase), route.next);
  }

  /// A loop that can still go round without a pause is entered by its header. So it keeps its one way in, and its
  /// iterations.
  void resumeThrough(Loop &loop) {
    SmallVector<Route> inside = std::move(routes[&loop]);
    if (!inside.empty() && goesRound(loop)) {
      BasicBlock *header = loop.getHeader();
      BasicBlock *body = header->splitBasicBlock(header->begin());
      loop.addBasicBlockToLoop(body, loops);
      header->getTerminator()->eraseFromParent();
      builder.SetInsertPoint(header);
      dispatch(inside, body);
      for (Route &route : inside) route.next = header;
    }
    routes[loop.getParentLoop()].append(inside);
  }

  /// One that has yielded writes the number of its iteration, and in the next those at a barrier stay there. Odd and
  /// even iterations use different words, so that a barrier lies between the reads of a word and its next write.
  void holdWhileAnyYields(uint32_t lastBarrier) {
    Type *word = builder.getInt32Ty();
    auto *yields = new GlobalVariable(*function.getParent(), ArrayType::get(word, 2), false,
                                      GlobalValue::ExternalLinkage, nullptr, "last_yield");
    ir::setMemory(*yields, ir::Memory::Workgroup);
    const auto write = [&](Value *index, Value *number) {
      ir::callOperation(builder, Op::AtomicStore, builder.getVoidTy(), {yields, index, number});
    };
    BasicBlock *iterationStart = builder.GetInsertBlock();
    builder.SetInsertPoint(phase->getNextNode());
    AllocaInst *iteration = builder.CreateAlloca(word, nullptr, "turn");
    builder.SetInsertPoint(function.getEntryBlock().getTerminator());
    builder.CreateStore(builder.getInt32(0), iteration);
    for (const uint32_t index : {0, 1}) write(builder.getInt32(index), builder.getInt32(0));

    builder.SetInsertPoint(iterationStart);
    Value *previous = load(iteration);
    Value *current = builder.CreateAdd(previous, builder.getInt32(1));
    builder.CreateStore(current, iteration);
    Value *latest = ir::callOperation(builder, Op::AtomicLoad, word, {yields, builder.CreateAnd(previous, 1)});
    Value *isAtBarrier =
        builder.CreateICmpULT(builder.CreateSub(load(phase), builder.getInt32(1)), builder.getInt32(lastBarrier));
    BasicBlock *goOn = newBlock();
    builder.CreateCondBr(builder.CreateAnd(isAtBarrier, builder.CreateICmpEQ(latest, previous)), iterationEnd, goOn);

    builder.SetInsertPoint(iterationEnd);
    BasicBlock *tell = newBlock();
    iterationEnd = newBlock();
    builder.CreateCondBr(builder.CreateICmpSGT(load(phase), builder.getInt32(lastBarrier)), tell, iterationEnd);
    builder.SetInsertPoint(tell);
    write(builder.CreateAnd(current, 1), current);
    builder.CreateBr(iterationEnd);
    builder.SetInsertPoint(goOn);
  }

  Function &function;
  IRBuilder<> builder;
  LoopInfo loops;
  std::map<const Loop *, SmallVector<Route>> routes; ///< from the header of a loop, or from the start of an iteration
  AllocaInst *phase = nullptr;
  BasicBlock *iterationEnd = nullptr;
};

} // namespace

bool mayRunOutOfStep(Module &module, const Context &context) {
  // Lanes would converge at a subgroup operation whichever call they came from, and a quad would fall out of step.
  if (!convergingFunctions(module).empty() || !derivingFunctions(module).empty()) return false;
  // Mirrored barriers match by their place, which would be lost.
  return !context.hasReverseMode() || Pauses(module).empty();
}

void demandScheduler(Module &module) { module.getOrInsertNamedMetadata(demandMark); }
bool needsScheduler(const Module &module) { return module.getNamedMetadata(demandMark) != nullptr; }

bool scheduleInvocations(Module &module, Context &context) {
  if (!needsScheduler(module)) return false;
  module.getNamedMetadata(demandMark)->eraseFromParent();
  inlinePauses(module);
  Function &entry = ir::entryOf(module);
  EliminateUnreachableBlocks(entry);
  SmallVector<Instruction *> barriers;
  SmallVector<Instruction *> yields;
  for (Instruction &instruction : instructions(entry)) {
    if (ir::operationCalledBy(instruction) == Op::Barrier) barriers.push_back(&instruction);
    if (ir::callsMarker(instruction, ir::yieldMarker)) yields.push_back(&instruction);
  }
  const SetVector<Function *> converging = convergingFunctions(module);
  for (Instruction *yield : SmallVector<Instruction *>(yields)) {
    if (!lanesConvergeAfter(*yield, converging)) continue;
    if (yield->getPrevNode() && ir::callsMarker(*yield->getPrevNode(), ir::reconvergenceMarker)) {
      erase(yields, yield);
      yield->eraseFromParent();
      continue;
    }
    context.diagnostics.error(ir::userPositionOf(*yield),
                              "this loop waits for another invocation, so its lanes cannot reconverge for a subgroup "
                              "operation that may follow; put a barrier between the two");
    return true;
  }
  if (!barriers.empty() || !yields.empty()) Scheduler(entry).run(barriers, yields);
  return true;
}

} // namespace unpoint::lower
