#include "lower/autodiff/order.h"

#include "ir/operations.h"

#include <llvm/ADT/PostOrderIterator.h>

using namespace llvm;

namespace unpoint::lower::autodiff {

bool isBarrier(const Instruction &instruction) {
  const std::optional<Op> op = ir::operationCalledBy(instruction);
  return op == Op::Barrier || op == Op::SubgroupBarrier;
}

Order::Order(Function &function, const LoopInfo &loops) : loops(loops) {
  // Among the members of the loop around it, a header stands for its whole loop.
  Members members;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    const Loop *loop = loops.getLoopFor(block);
    members[loop].push_back(block);
    if (loops.isLoopHeader(block)) members[loop->getParentLoop()].push_back(block);
  }
  add(nullptr, members);
}

void Order::add(const Loop *loop, const Members &members) {
  for (BasicBlock *block : members.at(loop)) {
    if (const Loop *inner = loops.getLoopFor(block); inner != loop) {
      add(inner, members);
      continue;
    }
    blockList.push_back(block);
    starts[block] = instructionList.size();
    for (Instruction &instruction : *block) {
      if (isBarrier(instruction)) barriers.push_back(instructionList.size());
      numbers[&instruction] = instructionList.size();
      instructionList.push_back(&instruction);
    }
  }
  ends[loop] = instructionList.size() - 1;
}

unsigned Order::earliestAfter(const Instruction &instruction) const {
  const Loop *loop = loops.getLoopFor(instruction.getParent());
  return loop ? startOf(*loop->getOutermostLoop()->getHeader()) : of(instruction);
}

bool Order::mayFollow(const Instruction &later, const Instruction &earlier) const {
  if (&later == &earlier) return loops.getLoopFor(later.getParent()) != nullptr;
  return earliestAfter(earlier) <= of(later);
}

bool Order::hasBarrierBetween(unsigned from, unsigned upTo) const {
  const auto next = std::ranges::lower_bound(barriers, from);
  return next != barriers.end() && *next <= upTo;
}

} // namespace unpoint::lower::autodiff
