#include "lower/textures/gradients.h"

#include "core/stages.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/textures/primitives.h"

using namespace llvm;

namespace unpoint::lower {

SetVector<Function *> derivingFunctions(Module &module) {
  SmallVector<Function *> roots;
  for (Function &function : module) {
    const std::optional<Primitive> primitive = primitiveOf(function);
    const std::optional<Op> op = primitive ? primitive->op : ir::operationOf(function);
    if (op && derives(*op) && !function.use_empty()) roots.push_back(&function);
  }
  return ir::withCallers(roots);
}

std::array<Value *, 2> gradientsOf(IRBuilderBase &builder, Value *vector, uint32_t lanes) {
  const auto along = [&](Op op) {
    Value *changes = Constant::getNullValue(vector->getType());
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      Value *change =
          ir::callOperation(builder, op, builder.getFloatTy(), {builder.CreateExtractElement(vector, lane)});
      changes = builder.CreateInsertElement(changes, change, lane);
    }
    return changes;
  };
  return {along(Op::DerivativeX), along(Op::DerivativeY)};
}

} // namespace unpoint::lower
