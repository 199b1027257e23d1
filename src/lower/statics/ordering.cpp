// A static that no atomic touches gets a copy for each invocation. That is wrong only if one invocation's write happens
// before another's read; if neither is ordered, the two race. So `mayPrecede` may err only towards "yes".
//
// If A happens before B in another invocation, a chain of program order and synchronization leads from A to B.
// - If every link is a barrier of the workgroup, A comes before some n-th barrier and B after it. So fewer barriers lie
//   before A than before B, and the fewest for A are below the most for B.
// - Otherwise the program has a release and an acquire, as which a subgroup's barrier counts. The chain leaves A's
//   invocation by a release or a barrier, and enters B's by an acquire or a barrier. One that has returned arrives at
//   every later barrier, so with barriers any A may start a chain.
// - Only one invocation knows of a local or a new block of the heap, until another link passes its address on. So
//   atomics on those, such as the counts of a `shared_ptr`, order nothing by themselves.
//
// The counts are intervals that hold on every path through the functions and their calls. They saturate so that the
// search ends: the fewest at `many - 1` and the most at `many`, which keeps two saturated counts ordered.
#include "lower/statics/ordering.h"

#include "ir/calls.h"
#include "ir/heap.h"
#include "ir/program_order.h"
#include "ir/reachable.h"
#include "lower/analysis/persistence.h"
#include "lower/analysis/points_to.h"
#include "lower/statics/marks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using Passed = Ordering::Passed;

bool widen(DenseMap<const Value *, Passed> &known, const Value &key, Passed more) {
  const auto [entry, isNew] = known.try_emplace(&key, more);
  const Passed old = entry->second;
  entry->second = {std::min(old.fewest, more.fewest), std::max(old.most, more.most)};
  return isNew || old != entry->second;
}

bool hostMayGiveBlocks(Module &module, const PointsTo &pointsTo) {
  const GlobalVariable *heap = ir::heapOf(module);
  if (!heap || heap->hasAttribute(ir::hostGivesNumbersMark)) return false;
  return module.getNamedMetadata(persistentModuleKey) ||
         any_of(ir::instructionsOf<Instruction>(module), [&](const Instruction *instruction) {
           const auto isFromHost = [&](const Value *operand) {
             return operand->getType()->isPointerTy() && pointsTo.mayComeFromHost(*operand);
           };
           return any_of(instruction->operand_values(), isFromHost);
         });
}

bool mayReachWhatAllKnow(const Instruction &atomic, const PointsTo &pointsTo) {
  const std::optional<MemoryAccess> access = accessAt(atomic);
  return !access || any_of(pointsTo.targetsOf(*access->pointer, true), [](const Region *region) {
    const auto *variable = dyn_cast<GlobalVariable>(region->object);
    return variable && !ir::isHeap(*variable) && ir::sharingOf(*variable) != ir::Sharing::Invocation;
  });
}

} // namespace

Passed Passed::then(Passed more) const {
  return {std::min(fewest + more.fewest, many - 1), std::min(most + more.most, many)};
}

Ordering::Ordering(ArrayRef<Function *> functions, const Signature &signature, const PointsTo &pointsTo) {
  const bool hasNeighbours = signature.workgroupSize != Size3{1, 1, 1};
  std::vector<Instruction *> releases, acquires, barriers;
  bool passesAddresses = false;
  for (Function *function : functions) {
    for (Instruction &instruction : instructions(*function)) {
      const bool synchronizes = hasNeighbours && ir::callsMarker(instruction, subgroupBarrierMarker);
      const AtomicOrdering ordering = synchronizes ? AtomicOrdering::AcquireRelease : ir::orderingOf(instruction);
      if (isReleaseOrStronger(ordering) && !isa<LoadInst>(instruction)) releases.push_back(&instruction);
      if (isAcquireOrStronger(ordering) && !isa<StoreInst>(instruction)) acquires.push_back(&instruction);
      const std::optional<MemoryAccess> access = accessAt(instruction);
      passesAddresses |= access && access->writes && instruction.isAtomic() &&
                         instruction.getDataLayout().getTypeStoreSize(access->type) >= sizeof(void *) &&
                         mayReachWhatAllKnow(instruction, pointsTo);
      if (hasNeighbours && ir::callsMarker(instruction, workgroupBarrierMarker)) barriers.push_back(&instruction);
    }
  }
  if (!barriers.empty()) countBarriers(functions);
  if (releases.empty() || acquires.empty()) return;
  const auto mayLink = [&](const Instruction *atomic) { return mayReachWhatAllKnow(*atomic, pointsTo); };
  if (barriers.empty() && !passesAddresses && (none_of(releases, mayLink) || none_of(acquires, mayLink)) &&
      !hostMayGiveBlocks(*functions.front()->getParent(), pointsTo))
    return;
  // A barrier can be a link in a chain that leaves its workgroup through atomics.
  exitReleases = !barriers.empty();
  append_range(acquires, barriers);
  beforeRelease = ir::mayRunBefore(std::move(releases));
  afterAcquire = ir::mayRunAfter(std::move(acquires));
}

void Ordering::countBarriers(ArrayRef<Function *> functions) {
  for (bool changed = true; std::exchange(changed, false);)
    for (const Function *function : reverse(functions)) changed |= countBarriersIn(*function);
  atCall[functions.front()] = {};
  for (bool changed = true; std::exchange(changed, false);)
    for (const Function *function : functions)
      for (const Instruction &instruction : instructions(*function))
        if (const Function *callee = ir::definedCallee(instruction))
          if (const std::optional<Passed> passed = passedAt(instruction)) changed |= widen(atCall, *callee, *passed);
}

bool Ordering::countBarriersIn(const Function &function) {
  bool changed = widen(sinceCall, function.getEntryBlock(), {});
  for (const BasicBlock *block : ReversePostOrderTraversal(&function)) {
    if (!sinceCall.contains(block)) continue;
    Passed passed = sinceCall.lookup(block);
    for (const Instruction &instruction : *block) {
      sinceCall[&instruction] = passed;
      if (ir::callsMarker(instruction, workgroupBarrierMarker)) passed = passed.then({1, 1});
      if (const Function *callee = ir::definedCallee(instruction)) {
        if (!inCall.contains(callee)) break; // not yet seen to return
        passed = passed.then(inCall.lookup(callee));
      }
      if (isa<ReturnInst>(instruction)) changed |= widen(inCall, function, passed);
      if (instruction.isTerminator())
        for (const BasicBlock *next : successors(block)) changed |= widen(sinceCall, *next, passed);
    }
  }
  return changed;
}

std::optional<Passed> Ordering::passedAt(const Instruction &instruction) const {
  if (!atCall.contains(instruction.getFunction()) || !sinceCall.contains(&instruction)) return std::nullopt;
  return atCall.lookup(instruction.getFunction()).then(sinceCall.lookup(&instruction));
}

bool Ordering::mayPrecede(const Instruction &earlier, ArrayRef<const Instruction *> later) const {
  const bool isReleased = exitReleases || beforeRelease.contains(&earlier);
  const std::optional<Passed> first = passedAt(earlier);
  return any_of(later, [&](const Instruction *other) {
    const std::optional<Passed> second = passedAt(*other);
    return (isReleased && afterAcquire.contains(other)) || (first && second && first->fewest < second->most);
  });
}

} // namespace unpoint::lower
