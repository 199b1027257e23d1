#include "lower/autodiff/differentiate.h"

#include "ir/debugging.h"
#include "ir/locals.h"
#include "ir/reachable.h"
#include "lower/analysis/llvm_analyses.h"
#include "lower/autodiff/forward.h"
#include "lower/autodiff/linearize.h"
#include "lower/autodiff/marks.h"
#include "lower/autodiff/ownership.h"
#include "lower/autodiff/reverse.h"
#include "lower/optimize.h"
#include "lower/shields.h"

#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using namespace autodiff;

void takeDerivative(Module &module, Context &context, uint32_t index, bool isReverse) {
  Function &function = ir::entryOf(module);
  Analyses analyses;
  const LoopInfo &loops = analyses.functions.getResult<LoopAnalysis>(function);
  const Order order(function, loops);
  Accesses accesses(module, order, context, index);
  const Kernel kernel = {function,
                         context,
                         isReverse,
                         context.specialization.derivatives[index].isReplay,
                         index + 1 == context.specialization.derivatives.size(),
                         analyses.functions.getResult<DominatorTreeAnalysis>(function),
                         analyses.functions.getResult<PostDominatorTreeAnalysis>(function),
                         loops,
                         analyses.functions.getResult<ScalarEvolutionAnalysis>(function),
                         analyses.functions.getResult<LazyValueAnalysis>(function),
                         order,
                         accesses,
                         Replicas(order, accesses)};
  accesses.findMoving(loops, [&](const Touch &touch) { return movesOnEachIteration(kernel, touch); });
  Emitter emitter(module.getContext(), kernel.isLast);
  Shadows shadows(kernel);
  Shadows ofProbe(kernel);
  const LinearProgram program = linearize(kernel, shadows, ofProbe, emitter);
  if (isReverse)
    addReverseSweep(kernel, program, emitter);
  else
    addTangents(program, emitter);
  // Forward mode reads only what it has written, except to check that it is zero.
  if (isReverse || any_of(program.steps, [](const Step &step) { return step.kind == Step::Kind::ExpectZero; }))
    shadows.clearWorkgroupShadows(emitter);
  ofProbe.clearWorkgroupShadows(emitter);
  emitter.finish();
  // A branch between the sweeps would keep the optimizer from joining their paths.
  if (isReverse && kernel.replicas.areRedundant()) {
    ir::gatherFixedAllocas(function);
    kernel.replicas.stopLaterOnes(*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  }
}

} // namespace

bool differentiate(Module &module, Context &context) {
  const size_t count = context.specialization.derivatives.size();
  if (context.derivative >= count) return false;
  takeDerivative(module, context, context.derivative, context.takesReverseDerivative());
  if (context.diagnostics.failed()) return true;
  // Always, since the optimizer would turn a slip into a wrong gradient.
  if (const std::string fault = ir::verify(module); !fault.empty()) internalError(fault);
  promoteLocals(ir::entryOf(module));
  if (context.derivative + 1 == count)
    dropDerivativeMarks(module, context);
  else
    addShields(module, context);
  return true;
}

} // namespace unpoint::lower
