#include "lower/stages/discards.h"

#include "core/stages.h"
#include "ir/locals.h"
#include "ir/markers.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/stages/restrictions.h"
#include "lower/stages/trap_records.h"
#include "lower/textures/gradients.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// The instructions that may run before a derivative does, in the same invocation.
DenseSet<const Instruction *> beforeDerivatives(Module &module) {
  const SetVector<Function *> deriving = derivingFunctions(module);
  DenseSet<const Instruction *> found;
  SmallVector<const Instruction *> pending;
  const auto add = [&](const Instruction *instruction) {
    if (found.insert(instruction).second) pending.push_back(instruction);
  };
  const auto addPredecessors = [&](const Instruction &instruction) {
    if (instruction.getPrevNode()) return add(instruction.getPrevNode());
    for (const BasicBlock *from : predecessors(instruction.getParent())) add(from->getTerminator());
  };
  for (const CallInst *call : ir::instructionsOf<CallInst>(module))
    if (deriving.contains(call->getCalledFunction())) addPredecessors(*call);
  DenseSet<const Function *> entered;
  while (!pending.empty()) {
    const Instruction &instruction = *pending.pop_back_val();
    addPredecessors(instruction);
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || !entered.insert(call->getCalledFunction()).second) continue;
    for (const BasicBlock &block : *call->getCalledFunction())
      if (isa<ReturnInst>(block.getTerminator())) add(block.getTerminator());
  }
  return found;
}

class Deferral {
public:
  explicit Deferral(Module &module) : builder(module.getContext()) {
    flag = new GlobalVariable(module, builder.getInt32Ty(), false, GlobalValue::InternalLinkage, builder.getInt32(0),
                              "is_discarded");
  }

  void raiseFlagInPlaceOf(CallInst &discard) {
    builder.SetInsertPoint(&discard);
    ir::callOperation(builder, Op::Store, builder.getVoidTy(), {flag, builder.getInt32(1)});
    discard.eraseFromParent();
  }

  void guard(CallInst &write) {
    BasicBlock *before = write.getParent();
    ir::gatherFixedAllocas(*before->getParent());
    write.moveBefore(branchOnFlag(write, CmpInst::ICMP_EQ)->getIterator());
    if (write.getType()->isVoidTy()) return;
    PHINode *result = PHINode::Create(write.getType(), 2, "", write.getParent()->getSingleSuccessor()->begin());
    write.replaceAllUsesWith(result);
    result->addIncoming(&write, write.getParent());
    // An exchange seems to succeed, or a loop that retries it would never end.
    const bool isExchange = ir::operationCalledBy(write) == Op::AtomicCompareExchange;
    result->addIncoming(
        isExchange ? write.getArgOperand(write.arg_size() - 2) : Constant::getNullValue(write.getType()), before);
  }

  void silence(CallInst &trap) {
    ir::gatherFixedAllocas(*trap.getFunction());
    builder.SetInsertPoint(branchOnFlag(trap, CmpInst::ICMP_NE));
    ir::markTrap(builder, ir::silentStop);
  }

  void discardBefore(ReturnInst &exit) {
    builder.SetInsertPoint(branchOnFlag(exit, CmpInst::ICMP_NE));
    ir::callOperation(builder, Op::Discard, builder.getVoidTy());
  }

private:
  /// Returns the end of a block that runs before `next` if the flag compares so with zero.
  Instruction *branchOnFlag(Instruction &next, CmpInst::Predicate predicate) {
    builder.SetInsertPoint(&next);
    Value *raised = ir::callOperation(builder, Op::Load, builder.getInt32Ty(), {flag});
    return SplitBlockAndInsertIfThen(builder.CreateICmp(predicate, raised, builder.getInt32(0)), next.getIterator(),
                                     false);
  }

  IRBuilder<> builder;
  GlobalVariable *flag;
};

void defer(ArrayRef<CallInst *> discards, Module &module, const Context &context) {
  const std::vector<CallInst *> calls = ir::instructionsOf<CallInst>(module);
  const auto writes = filter_to_vector(calls, [](const CallInst *call) { return writesResource(*call); });
  Deferral deferral(module);
  for (CallInst *write : writes) deferral.guard(*write);
  if (recordsTraps(module, context))
    for (CallInst *call : calls)
      if (const auto message = ir::trapMessageAt(*call); message && *message != ir::silentStop) deferral.silence(*call);
  for (CallInst *discard : discards) deferral.raiseFlagInPlaceOf(*discard);
  Function &entry = ir::entryOf(module);
  ir::gatherFixedAllocas(entry);
  for (ReturnInst *exit : ir::instructionsOf<ReturnInst>(module))
    if (exit->getFunction() == &entry) deferral.discardBefore(*exit);
}

/// WGSL and HLSL go on after a discard, perhaps into a loop that waits for one of its own writes.
void endAt(CallInst &discard, Function &entry) {
  IRBuilder<> builder(&discard);
  if (discard.getFunction() != &entry) {
    ir::markTrap(builder, ir::silentStop);
    discard.eraseFromParent();
    return;
  }
  ir::gatherFixedAllocas(entry);
  BasicBlock *block = discard.getParent();
  block->splitBasicBlock(discard.getNextNode());
  ReplaceInstWithInst(block->getTerminator(), ReturnInst::Create(entry.getContext()));
}

} // namespace

bool deferDiscards(Module &module, Context &context) {
  if (!abilitiesOf(context.signature.stage).discards) return false;
  const DenseSet<const Instruction *> beforeDerivative = beforeDerivatives(module);
  SmallVector<CallInst *> early, late;
  for (CallInst *call : ir::instructionsOf<CallInst>(module))
    if (ir::operationCalledBy(*call) == Op::Discard) (beforeDerivative.contains(call) ? early : late).push_back(call);
  if (early.empty() && late.empty()) return false;

  if (!early.empty()) defer(early, module, context);
  Function &entry = ir::entryOf(module);
  for (CallInst *discard : late) endAt(*discard, entry);
  EliminateUnreachableBlocks(entry);
  return true;
}

} // namespace unpoint::lower
