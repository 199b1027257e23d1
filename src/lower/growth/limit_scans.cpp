#include "lower/growth/limit_scans.h"

#include "lower/analysis/llvm_analyses.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr unsigned maxInstructions = 256;
constexpr unsigned maxRun = 8;
constexpr size_t manyLoops = 16;

/// The block of the same loop from which control comes, by one edge or through inner loops. Null at a join.
const BasicBlock *previousInRun(const BasicBlock &block, const LoopInfo &loops, const DominatorTree &dominators) {
  const BasicBlock *previous = block.getSinglePredecessor();
  while (const Loop *inner = previous ? loops.getLoopFor(previous) : nullptr) {
    if (inner->contains(&block)) break;
    previous = dominators[inner->getHeader()]->getIDom()->getBlock();
  }
  return previous;
}

std::vector<BasicBlock *> endsOfLongRuns(Function &function, FunctionAnalysisManager &analyses) {
  std::vector<BasicBlock *> ends;
  const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  const DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  DenseMap<const BasicBlock *, unsigned> runs;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    const unsigned run = runs.lookup(previousInRun(*block, loops, dominators)) + 1;
    runs[block] = run % maxRun;
    if (run == maxRun) ends.push_back(block);
  }
  return ends;
}

void makeJoin(BasicBlock &block) {
  BasicBlock *rest = block.splitBasicBlock(block.getFirstNonPHIIt());
  block.getTerminator()->eraseFromParent();
  IRBuilder<> builder(&block);
  builder.CreateCondBr(builder.getTrue(), rest, rest);
}

/// Returns the blocks that it split, or nothing if there are few loops and the function is unchanged.
std::optional<std::vector<BasicBlock *>> endLongRuns(Function &function, FunctionAnalysisManager &analyses) {
  if (analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder().size() < manyLoops) return std::nullopt;
  // Gives each loop a block before it that can be split.
  analyses.invalidate(function, LoopSimplifyPass().run(function, analyses));
  std::vector<BasicBlock *> ends = endsOfLongRuns(function, analyses);
  for (BasicBlock *block : ends) makeJoin(*block);
  return ends;
}

std::vector<Instruction *> cutsOfLongBlocks(Function &function) {
  std::vector<Instruction *> cuts;
  for (BasicBlock &block : function) {
    unsigned length = 0;
    for (Instruction &instruction : block) {
      // Locals must stay in the entry block, and phis at the start of theirs.
      if (isa<AllocaInst, PHINode>(instruction)) {
        while (!cuts.empty() && cuts.back()->getParent() == &block) cuts.pop_back();
        length = 0;
      } else if (++length % maxInstructions == 0) {
        cuts.push_back(&instruction);
      }
    }
  }
  return cuts;
}

} // namespace

PreservedAnalyses LimitScans::run(Function &function, FunctionAnalysisManager &analyses) {
  const bool hasManyLoops = endLongRuns(function, analyses).has_value();
  const std::vector<Instruction *> cuts = cutsOfLongBlocks(function);
  // Backwards, since a split moves all that follows it.
  for (Instruction *cut : reverse(cuts)) cut->getParent()->splitBasicBlock(cut);
  return hasManyLoops || !cuts.empty() ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

ShortRuns::ShortRuns(Function &function) {
  if (function.size() < manyLoops) return;
  Analyses analyses;
  split = endLongRuns(function, analyses.functions).value_or(split);
}

ShortRuns::~ShortRuns() {
  for (BasicBlock *block : split) MergeBlockIntoPredecessor(block->getUniqueSuccessor());
}

} // namespace unpoint::lower
