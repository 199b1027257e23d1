#include "lower/stages/helpers.h"

#include "core/stages.h"
#include "ir/markers.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/stages/restrictions.h"
#include "lower/stages/variables.h"

using namespace llvm;

namespace unpoint::lower {

bool releaseHelperInvocations(Module &module, Context &context) {
  if (!abilitiesOf(context.signature.stage).hasQuads) return false;
  bool changed = false;
  for (CallInst *exchange : ir::instructionsOf<CallInst>(module)) {
    if (ir::operationCalledBy(*exchange) != Op::AtomicCompareExchange || !writesResource(*exchange)) continue;
    changed = true;
    if (!context.target.hasSampleMask) {
      ir::replaceWithUnsupported(*exchange, {concat("a compare-and-exchange in a fragment stage needs the built-in "
                                                    "sample_mask, which the ",
                                                    context.target.name, " target lacks"),
                                             "a store of less than a word is one, as is an atomic on a float"});
      continue;
    }
    IRBuilder<> builder(exchange->getNextNode());
    // WGSL and HLSL cannot ask whether an invocation is a helper, but only a helper covers no sample.
    Value *isHelper = builder.CreateIsNull(readSampleMask(builder, context.layout));
    Value *found = builder.CreateSelect(isHelper, exchange->getArgOperand(exchange->arg_size() - 2), exchange);
    exchange->replaceUsesWithIf(found, [&](const Use &use) { return use.getUser() != found; });
  }
  return changed;
}

} // namespace unpoint::lower
