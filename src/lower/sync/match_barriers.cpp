#include "lower/sync/match_barriers.h"

#include "ir/markers.h"
#include "ir/memory.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "ir/reconvergence.h"
#include "lower/analysis/divergence.h"
#include "lower/analysis/llvm_analyses.h"
#include "lower/growth/inlined_size.h"
#include "lower/optimize.h"
#include "lower/subgroups/convergence.h"
#include "lower/sync/scheduler.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Scalar/Reg2Mem.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral matchedMark = "unpoint.barriers_matched";
/// Past this many copied instructions, the scheduler is the better way.
constexpr size_t maxCopied = 2000;

/// All that an invocation may still run once it has left by one of these successors.
SetVector<BasicBlock *> tailOf(const Instruction &branch, ArrayRef<unsigned> departures) {
  SetVector<BasicBlock *> tail;
  for (const unsigned index : departures) tail.insert(branch.getSuccessor(index));
  for (size_t next = 0; next < tail.size(); ++next) tail.insert_range(successors(tail[next]));
  return tail;
}

bool othersMayNotice(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (!instruction.mayWriteToMemory() || (call && ir::isMarker(*call->getCalledFunction()))) return false;
  const Value *place = ir::operationCalledBy(instruction) == Op::Store ? call->getArgOperand(0)
                                                                       : getLoadStorePointerOperand(&instruction);
  const Value *object = place ? getUnderlyingObject(place) : nullptr;
  return !isa_and_present<AllocaInst, GlobalVariable>(object) || ir::isShared(ir::memoryOf(*object));
}

/// Those that leave by this branch run a copy of their tail, and reconverge the rest just before the branch, where they
/// then only return. Values must be in memory.
void finishInPlace(Instruction &branch, ArrayRef<unsigned> departures) {
  Function &function = *branch.getFunction();
  const SetVector<BasicBlock *> tail = tailOf(branch, departures);
  BasicBlock *before = branch.getParent();
  BasicBlock *after = before->splitBasicBlock(&branch);
  IRBuilder<> builder(&branch);
  ir::markControl(builder, ir::reconvergenceMarker);

  ValueToValueMapTy copies;
  SmallVector<BasicBlock *> copied;
  for (const BasicBlock *block : tail)
    copies[block] = copied.emplace_back(CloneBasicBlock(block, copies, "", &function));
  remapInstructionsInBlocks(copied, copies);
  for (BasicBlock *block : copied)
    if (isa<ReturnInst>(block->getTerminator())) ReplaceInstWithInst(block->getTerminator(), BranchInst::Create(after));

  Instruction *choice = branch.clone();
  ReplaceInstWithInst(before->getTerminator(), choice);
  for (unsigned index = 0; index < branch.getNumSuccessors(); ++index) choice->setSuccessor(index, after);
  builder.SetInsertPoint(BasicBlock::Create(function.getContext(), "", &function));
  builder.CreateRetVoid();
  for (const unsigned index : departures) {
    choice->setSuccessor(index, cast<BasicBlock>(copies[branch.getSuccessor(index)]));
    branch.setSuccessor(index, builder.GetInsertBlock());
  }
}

/// What an invocation does after its last barrier comes before the others' next one. Returns false, with nothing
/// changed, if copies cannot arrange that.
bool finishBeforeNextBarrier(Module &module, Divergence divergence) {
  const SetVector<Function *> converging = convergingFunctions(module);
  size_t copied = 0;
  bool needsLanes = false;
  divergence.departures.remove_if([&](const auto &departure) {
    size_t size = 0;
    bool isNoticed = false;
    bool converges = false;
    for (const BasicBlock *block : tailOf(*departure.first, departure.second)) {
      for (const Instruction &instruction : *block) {
        ++size;
        isNoticed |= othersMayNotice(instruction);
        converges |= isa<CallInst>(instruction) && converging.contains(cast<CallInst>(instruction).getCalledFunction());
      }
    }
    copied += isNoticed ? size : 0;
    needsLanes |= isNoticed && converges;
    return !isNoticed;
  });
  if (needsLanes || copied > maxCopied) return false;
  if (divergence.departures.empty()) return true;

  Function &entry = ir::entryOf(module);
  runLlvmPass(entry, RegToMemPass());
  for (const auto &[branch, departures] : divergence.departures) finishInPlace(*branch, departures);
  EliminateUnreachableBlocks(entry);
  promoteLocals(entry);
  return true;
}

} // namespace

bool matchBarriers(Module &module, Context & /*context*/) {
  const Pauses pauses(module);
  if (pauses.empty() || module.getNamedMetadata(matchedMark) || needsScheduler(module)) return false;
  module.getOrInsertNamedMetadata(matchedMark);
  Divergence divergence = findDivergence(module, pauses);
  // What seems to diverge in a function may only be leaving, which shows in its caller.
  const auto isCalledAndPauses = [&](Function &function) {
    return !function.isDeclaration() && !function.use_empty() && pauses.includes(&function);
  };
  if (divergence.missEachOther && any_of(module, isCalledAndPauses) && !isTooLargeInlined(module)) {
    inlinePauses(module);
    EliminateUnreachableBlocks(ir::entryOf(module));
    divergence = findDivergence(module, Pauses(module));
  }
  if (divergence.missEachOther || !finishBeforeNextBarrier(module, std::move(divergence))) demandScheduler(module);
  return true;
}

} // namespace unpoint::lower
