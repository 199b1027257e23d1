#include "ir/program_order.h"

#include "ir/calls.h"
#include "ir/reachable.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace unpoint::ir {
namespace {

InstructionSet spreadFrom(std::vector<Instruction *> seeds, bool isForward, const Instruction *stop) {
  SmallVector<Function *> holders;
  for (Instruction *seed : seeds) holders.push_back(seed->getFunction());
  for (Function *holder : withCallers(holders))
    for (User *user : holder->users())
      if (auto *call = dyn_cast<CallInst>(user)) seeds.push_back(call);

  InstructionSet reached;
  std::vector<Instruction *> work = std::move(seeds);
  const auto reach = [&](Instruction &instruction) {
    if (reached.insert(&instruction).second && &instruction != stop) work.push_back(&instruction);
  };
  SmallPtrSet<const Function *, 16> entered;
  while (!work.empty()) {
    Instruction *at = work.back();
    work.pop_back();
    if (Function *callee = definedCallee(*at); callee && reached.contains(at) && entered.insert(callee).second)
      for (Instruction &instruction : instructions(*callee)) reach(instruction);
    if (Instruction *neighbour = isForward ? at->getNextNode() : at->getPrevNode())
      reach(*neighbour);
    else if (isForward)
      for (BasicBlock *block : successors(at)) reach(block->front());
    else
      for (BasicBlock *block : predecessors(at->getParent())) reach(block->back());
  }
  return reached;
}

} // namespace

InstructionSet mayRunBefore(std::vector<Instruction *> seeds) { return spreadFrom(std::move(seeds), false, nullptr); }

InstructionSet mayRunAfter(std::vector<Instruction *> seeds, const Instruction *stop) {
  return spreadFrom(std::move(seeds), true, stop);
}

AtomicOrdering orderingOf(const Instruction &instruction) {
  if (getAtomicSyncScopeID(&instruction).value_or(SyncScope::SingleThread) == SyncScope::SingleThread)
    return AtomicOrdering::NotAtomic;
  if (const auto *load = dyn_cast<LoadInst>(&instruction)) return load->getOrdering();
  if (const auto *store = dyn_cast<StoreInst>(&instruction)) return store->getOrdering();
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction)) return update->getOrdering();
  if (const auto *fence = dyn_cast<FenceInst>(&instruction)) return fence->getOrdering();
  return cast<AtomicCmpXchgInst>(instruction).getMergedOrdering();
}

} // namespace unpoint::ir
