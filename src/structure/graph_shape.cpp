#include "structure/graph_shape.h"

#include "ir/operations.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace unpoint::structure {
namespace {

/// Invocations leave a loop at different times, so code on the way out runs once for each time. Keep that short.
constexpr size_t maxExitInstructions = 16;
/// With more ways into it than this, a `return` is written once.
constexpr unsigned maxEarlyReturns = 16;

bool onlyReturns(const BasicBlock &block) {
  return !block.hasNPredecessorsOrMore(maxEarlyReturns + 1) && all_of(block, [](const Instruction &instruction) {
    return isa<PHINode, InsertValueInst, ReturnInst, UnreachableInst>(instruction);
  });
}

} // namespace

GraphShape::GraphShape(Function &function) : dominators(function), loops(dominators) {
  const ReversePostOrderTraversal<Function *> order(&function);
  for (const BasicBlock *block : order) {
    const unsigned position = facts.size();
    facts[block] = {
        .order = position, .weight = 1, .loop = loops.getLoopFor(block), .onlyReturns = onlyReturns(*block)};
  }
  for (const BasicBlock *block : reverse(order)) {
    if (const DomTreeNode *parent = dominators[block]->getIDom())
      facts[parent->getBlock()].weight += facts[block].weight;
    for (const BasicBlock *next : SmallPtrSet<const BasicBlock *, 4>(succ_begin(block), succ_end(block)))
      facts[next].entries += facts[next].order > facts[block].order;
  }
  for (const Loop *loop : loops.getLoopsInPreorder()) adoptShortExits(*loop);
}

void GraphShape::adoptShortExits(const Loop &loop) {
  const auto isShort = [&](const BasicBlock *exit) {
    const BasicBlock *from = exit->getUniquePredecessor();
    return from && loops.getLoopFor(from) == &loop && succ_size(exit) <= 1 &&
           hasNItemsOrLess(*exit, maxExitInstructions) && none_of(*exit, ir::waitsForOthers);
  };
  SmallVector<BasicBlock *> exits;
  loop.getUniqueExitBlocks(exits);
  // A loop is left by at least one `break`, so that what holds for breaks covers a result that is returned from it.
  // Drivers do better with one too, unless it needs a flag to get out of an outer loop.
  const bool hasResult = !loop.getHeader()->getParent()->getReturnType()->isVoidTy();
  if (!exits.empty() && (hasResult || loop.isOutermost()) &&
      all_of(exits, [&](const BasicBlock *exit) { return facts[exit].onlyReturns; }))
    facts[exits.front()].onlyReturns = false;
  erase_if(exits, [&](const BasicBlock *exit) { return facts[exit].onlyReturns; });
  if (exits.empty()) return;

  // The first exit is the loop's own test. What follows it stays after the loop, unless others would have to skip it.
  const BasicBlock *next = exits.front()->getSingleSuccessor();
  bool isSkipped = false;
  for (const BasicBlock *exit : drop_begin(exits)) {
    if (isShort(exit)) facts[exit].loop = &loop;
    isSkipped |= next && !facts[next].onlyReturns && next == (isShort(exit) ? exit->getSingleSuccessor() : exit);
  }
  if (isSkipped && isShort(exits.front())) facts[exits.front()].loop = &loop;
}

} // namespace unpoint::structure
