#include "lower/growth/clean_up.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Scalar/ADCE.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr size_t manySwitches = 64;
constexpr size_t manyBlocks = 512;

/// Returns the cast that now stands before each, and changes nothing.
std::vector<WeakVH> hideSelectors(Function &function) {
  SmallVector<SwitchInst *> switches;
  for (BasicBlock &block : function)
    if (auto *choice = dyn_cast<SwitchInst>(block.getTerminator());
        choice && isa<PHINode, SelectInst>(choice->getCondition()))
      switches.push_back(choice);
  std::vector<WeakVH> covers;
  if (switches.size() < manySwitches) return covers;
  for (SwitchInst *choice : switches) {
    choice->setCondition(
        new BitCastInst(choice->getCondition(), choice->getCondition()->getType(), "", choice->getIterator()));
    covers.emplace_back(choice->getCondition());
  }
  return covers;
}

bool removeUnneededValues(Function &function) {
  DenseSet<const Instruction *> live;
  SmallVector<const Instruction *> pending;
  for (const Instruction &root : instructions(function)) {
    if ((root.isTerminator() || root.mayHaveSideEffects()) && live.insert(&root).second) pending.push_back(&root);
    while (!pending.empty())
      for (const Value *operand : pending.pop_back_val()->operand_values())
        if (const auto *source = dyn_cast<Instruction>(operand); source && live.insert(source).second)
          pending.push_back(source);
  }
  SmallVector<Instruction *> dead;
  for (Instruction &instruction : instructions(function))
    if (!live.contains(&instruction)) dead.push_back(&instruction);
  for (Instruction *instruction : dead) instruction->dropAllReferences();
  for (Instruction *instruction : dead) instruction->eraseFromParent();
  return !dead.empty();
}

} // namespace

PreservedAnalyses SimplifyBranches::run(Function &function, FunctionAnalysisManager &analyses) {
  const std::vector<WeakVH> covers = hideSelectors(function);
  PreservedAnalyses preserved = pass.run(function, analyses);
  for (Value *cover : covers) {
    if (!cover) continue;
    cover->replaceAllUsesWith(cast<BitCastInst>(cover)->getOperand(0));
    cast<BitCastInst>(cover)->eraseFromParent();
  }
  return preserved;
}

PreservedAnalyses SkipEmptyBlocks::run(Function &function, FunctionAnalysisManager & /*analyses*/) {
  if (function.size() < manyBlocks) return PreservedAnalyses::all();
  // From the end of a chain, so that each branch moves once.
  const SmallVector<BasicBlock *> blocks(make_pointer_range(function));
  for (BasicBlock *block : reverse(blocks)) {
    const auto *jump = dyn_cast<BranchInst>(&block->front());
    if (!jump || jump->isConditional() || jump->hasMetadataOtherThanDebugLoc() || block->isEntryBlock()) continue;
    BasicBlock *target = jump->getSuccessor(0);
    if (target == block || isa<PHINode>(target->front())) continue;
    block->replaceAllUsesWith(target);
    block->eraseFromParent();
  }
  return PreservedAnalyses::none();
}

PreservedAnalyses RemoveDeadCode::run(Function &function, FunctionAnalysisManager &analyses) {
  if (function.size() < manyBlocks) return ADCEPass().run(function, analyses);
  return removeUnneededValues(function) ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace unpoint::lower
