#include "lower/threading.h"

#include "lower/growth/sizes.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Transforms/Scalar/JumpThreading.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// Whether the way into `join` may decide this value.
bool dependsOnTheWayIn(const Value &value, const BasicBlock &join, unsigned depth = 0) {
  const auto *instruction = dyn_cast<Instruction>(&value);
  if (!instruction || depth > 3) return false;
  if (instruction->getParent() != &join) return depth == 0 && count_if(value.users(), IsaPred<BranchInst>) > 1;
  if (isa<PHINode>(instruction)) return any_of(instruction->operand_values(), IsaPred<Constant>);
  return isa<CmpInst, CastInst, SelectInst, BinaryOperator>(instruction) &&
         any_of(instruction->operand_values(),
                [&](const Value *operand) { return dependsOnTheWayIn(*operand, join, depth + 1); });
}

/// Most functions have no such branch, and are spared the analyses.
bool hasRepeatedChoice(const Function &function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
  FindFunctionBackedges(function, backEdges);
  const SmallPtrSet<const BasicBlock *, 8> headers(from_range, make_second_range(backEdges));
  return any_of(function, [&](const BasicBlock &block) {
    const Instruction *end = block.getTerminator();
    if (end->getNumSuccessors() < 2 || !block.hasNPredecessorsOrMore(2) || headers.contains(&block)) return false;
    return dependsOnTheWayIn(*end->getOperand(0), block);
  });
}

} // namespace

bool threadJumps(Function &function, FunctionAnalysisManager &analyses) {
  if (!hasModestSize(function, analyses) || !hasRepeatedChoice(function)) return false;
  JumpThreadingPass pass;
  const bool changed =
      pass.runImpl(function, &analyses, &analyses.getResult<TargetLibraryAnalysis>(function),
                   &analyses.getResult<TargetIRAnalysis>(function), &analyses.getResult<LazyValueAnalysis>(function),
                   &analyses.getResult<AAManager>(function),
                   std::make_unique<DomTreeUpdater>(analyses.getResult<DominatorTreeAnalysis>(function),
                                                    DomTreeUpdater::UpdateStrategy::Lazy),
                   nullptr, nullptr);
  pass.getDomTreeUpdater()->flush();
  return changed;
}

} // namespace unpoint::lower
