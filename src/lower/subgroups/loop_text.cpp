#include "lower/subgroups/loop_text.h"

#include "ir/loop_marks.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

/// Without the number that makes it unique.
StringRef roleOf(const BasicBlock &block) { return block.getName().rtrim("0123456789"); }

/// `while (1)` starts with its body, which otherwise a test leads to.
bool startsLoop(const BasicBlock &block) {
  if (roleOf(block) != "while.body") return is_contained({"for.cond", "while.cond", "do.body"}, roleOf(block));
  const BasicBlock *before = block.getPrevNode();
  return roleOf(*before) != "while.cond" && before->getSingleSuccessor() == &block;
}

bool endsLoop(const BasicBlock &block) { return is_contained({"for.end", "while.end", "do.end"}, roleOf(block)); }

/// In IR from elsewhere, variables that are still in memory show that no optimizer has run. rustc names the first block
/// `start`, and writes the others in no order.
bool isInOrderOfSource(const Loop &loop) {
  const Function &function = *loop.getHeader()->getParent();
  if (function.hasMetadata(ir::sourceOrderMark)) return true;
  return function.getEntryBlock().getName() != "start" && loop.getHeader()->phis().empty() &&
         loop.getOutermostLoop()->getHeader()->phis().empty();
}

/// Where the last way round is a `continue`, more of the body follows it.
void addRestOfBody(const BasicBlock &last, const Loop &loop, const DominatorTree &dominators,
                   DenseSet<const BasicBlock *> &text) {
  const BasicBlock *header = loop.getHeader();
  if (!is_contained({"for.cond", "while.cond", "while.body", "do.body"}, roleOf(*header))) return;
  if (is_contained({"for.inc", "do.cond"}, roleOf(last))) return;
  SmallVector<const BasicBlock *> nested;
  for (const BasicBlock *block = last.getNextNode(); block; block = block->getNextNode()) {
    if (!dominators.isReachableFromEntry(block)) continue;
    while (!nested.empty() && !dominators.dominates(nested.back(), block)) nested.pop_back();
    // Any other name without a dot is a label's.
    const bool isStatement =
        roleOf(*block).contains('.') || (roleOf(*block) == "cleanup" && block != last.getNextNode());
    if (!isStatement || !dominators.dominates(header, block) || (endsLoop(*block) && nested.empty())) return;
    if (endsLoop(*block)) nested.pop_back();
    if (startsLoop(*block)) nested.push_back(block);
    text.insert(block);
  }
}

} // namespace

DenseSet<const BasicBlock *> blocksWrittenIn(const Loop &loop, const DominatorTree &dominators) {
  DenseSet<const BasicBlock *> text;
  if (!isInOrderOfSource(loop)) return text;
  const BasicBlock *last = loop.getHeader();
  SmallVector<const BasicBlock *> passed;
  unsigned remaining = loop.getNumBlocks() - 1;
  for (const BasicBlock *block = last->getNextNode(); block && remaining; block = block->getNextNode()) {
    if (!loop.contains(block)) {
      passed.push_back(block);
      continue;
    }
    text.insert_range(std::exchange(passed, {}));
    last = block;
    --remaining;
  }
  addRestOfBody(*last, loop, dominators, text);
  return text;
}

} // namespace unpoint::lower
