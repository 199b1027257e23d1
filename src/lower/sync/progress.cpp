#include "lower/sync/progress.h"

#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/analysis/llvm_analyses.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

SmallVector<BasicBlock *> headersOfEndlessCycles(Function &function, bool trustsSource) {
  CycleInfo cycles;
  cycles.compute(function);
  if (cycles.toplevel_cycles().empty()) return {};
  Analyses analyses;
  const LoopInfo &loops = analyses.functions.getResult<LoopAnalysis>(function);
  ScalarEvolution &evolution = analyses.functions.getResult<ScalarEvolutionAnalysis>(function);
  const auto isFinite = [&](const Cycle &cycle) {
    const Loop *loop = loops.getLoopFor(cycle.getHeader());
    return cycle.isReducible() && loop && loop->getHeader() == cycle.getHeader() &&
           ((trustsSource && isMustProgress(loop)) ||
            !isa<SCEVCouldNotCompute>(evolution.getConstantMaxBackedgeTakenCount(loop)));
  };
  SmallVector<BasicBlock *> headers;
  for (const Cycle *outermost : cycles.toplevel_cycles())
    for (const Cycle *cycle : depth_first(outermost))
      if (!isFinite(*cycle)) headers.push_back(cycle->getHeader());
  return headers;
}

} // namespace

bool markProgress(Module &module, Context &context) {
  if (!context.target.assumesProgress) return false;
  // The source counts a volatile access as progress, and the output has none.
  const bool trustsSource = none_of(ir::instructionsOf<Instruction>(module), std::mem_fn(&Instruction::isVolatile));
  SmallVector<BasicBlock *> headers;
  for (Function &function : module)
    if (!function.isDeclaration()) headers.append(headersOfEndlessCycles(function, trustsSource));
  for (BasicBlock *header : headers) {
    IRBuilder<> builder(header, header->getFirstInsertionPt());
    ir::callOperation(builder, Op::Progress, builder.getVoidTy());
  }
  return !headers.empty();
}

} // namespace unpoint::lower
