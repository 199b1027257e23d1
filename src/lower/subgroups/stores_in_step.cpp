#include "lower/subgroups/stores_in_step.h"

#include "ir/in_step.h"
#include "ir/reachable.h"
#include "lower/analysis/spilled_shared.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace unpoint::lower {

bool keepStoresInStep(Module &module, Context &context) {
  const unsigned mark = module.getContext().getMDKindID(ir::inStepKey);
  const auto isOfWorkgroup = [&](const Region *region) {
    return holdsWorkgroupVariables(*region, context.signature, context.specialization);
  };
  std::vector<StoreInst *> stores = ir::instructionsOf<StoreInst>(module);
  std::erase_if(stores, [&](const StoreInst *store) {
    return !store->hasMetadata(mark) ||
           none_of(context.analyses.pointsTo(module).targetsOf(*store->getPointerOperand(), true), isOfWorkgroup);
  });
  for (StoreInst *store : stores) {
    IRBuilder<> builder(store);
    const FunctionCallee barrier = module.getOrInsertFunction("unpoint_subgroup_barrier", builder.getVoidTy());
    builder.CreateCall(barrier);
    builder.CreateCall(barrier)->moveAfter(store);
  }
  return !stores.empty();
}

} // namespace unpoint::lower
