#include "lower/growth/promote_nearby.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr size_t manyBlocks = 128;

/// Whether its users are whole loads, whole stores and lifetime markers, and LLVM has no short cut for it.
bool isCandidate(const AllocaInst &local) {
  SmallPtrSet<const BasicBlock *, 4> blocks;
  unsigned stores = 0;
  for (const User *user : local.users()) {
    if (isa<LifetimeIntrinsic>(user)) continue;
    if (!isa<LoadInst, StoreInst>(user)) return false;
    blocks.insert(cast<Instruction>(user)->getParent());
    stores += isa<StoreInst>(user);
  }
  return stores > 1 && blocks.size() > 1 && !local.isArrayAllocation() && isAllocaPromotable(&local);
}

class Promoter {
public:
  explicit Promoter(Function &function) : dominators(function) {
    for (auto component = scc_begin(&function); !component.isAtEnd(); ++component)
      if (!component.hasCycle()) runsOnce[component->front()] = component->front();
    for (const DomTreeNode *node : depth_first(dominators.getRootNode()))
      if (node->getIDom()) runsOnce.try_emplace(node->getBlock(), runsOnce.lookup(node->getIDom()->getBlock()));
  }

  void promote(AllocaInst &local) {
    initializeLate(local);
    SmallVector<Instruction *> accesses;
    for (User *user : to_vector(local.users())) {
      auto *access = cast<Instruction>(user);
      if (const auto *marker = dyn_cast<LifetimeIntrinsic>(access)) {
        if (marker->getIntrinsicID() == Intrinsic::lifetime_start)
          accesses.push_back(IRBuilder<>(access).CreateStore(UndefValue::get(local.getAllocatedType()), &local));
        access->eraseFromParent();
      } else {
        accesses.push_back(access);
      }
    }
    SSAUpdater updater;
    LoadAndStorePromoter(accesses, updater, local.getName()).run(accesses);
    local.eraseFromParent();
  }

private:
  /// Stores the local's first value just before its other users, which ends each search for a definition there.
  void initializeLate(AllocaInst &local) {
    SmallVector<Instruction *> inEntry;
    BasicBlock *common = nullptr;
    for (User *user : local.users()) {
      BasicBlock *block = cast<Instruction>(user)->getParent();
      if (block == local.getParent())
        inEntry.push_back(cast<Instruction>(user));
      else if (dominators.isReachableFromEntry(block) && !(common && dominators.dominates(common, block)))
        common = common ? dominators.findNearestCommonDominator(common, block) : block;
    }
    BasicBlock *start = runsOnce.lookup(common);
    Value *undefined = UndefValue::get(local.getAllocatedType());
    const bool isLate = start && start != local.getParent();
    if (isLate && inEntry.empty())
      IRBuilder<>(start, start->getFirstInsertionPt()).CreateStore(undefined, &local);
    else if (isLate && inEntry.size() == 1 && isa<StoreInst>(inEntry.front()))
      inEntry.front()->moveBefore(start->getFirstInsertionPt());
    else
      IRBuilder<>(local.getNextNode()).CreateStore(undefined, &local);
  }

  DominatorTree dominators;
  /// For each block, its nearest dominator that is in no cycle.
  DenseMap<const BasicBlock *, BasicBlock *> runsOnce;
};

} // namespace

bool promoteNearby(Function &function) {
  if (function.size() < manyBlocks) return false;
  std::vector<AllocaInst *> locals;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *local = dyn_cast<AllocaInst>(&instruction); local && isCandidate(*local)) locals.push_back(local);
  if (locals.empty()) return false;
  Promoter promoter(function);
  for (AllocaInst *local : locals) promoter.promote(*local);
  return true;
}

} // namespace unpoint::lower
