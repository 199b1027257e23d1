#include "lower/stages/index_bases.h"

#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/resources.h"

using namespace llvm;

namespace unpoint::lower {

bool addIndexBases(Module &module, Context &context) {
  bool changed = false;
  for (CallInst *read : ir::instructionsOf<CallInst>(module)) {
    if (ir::operationCalledBy(*read) != Op::Input || read->use_empty()) continue;
    const StageVariable &input = context.layout.inputs[cast<ConstantInt>(read->getArgOperand(0))->getZExtValue()];
    const bool isInstance = input.builtIn == StageBuiltIn::InstanceIndex;
    if (!isInstance && input.builtIn != StageBuiltIn::VertexIndex) continue;
    if (isInstance ? context.target.instanceIndexHasBase : context.target.vertexIndexHasBase) continue;
    IRBuilder<> builder(read->getNextNode());
    Constant *bases = implicitParameter(module, context, ImplicitParameter::Role::IndexBases);
    Value *address = builder.CreateConstInBoundsGEP1_32(read->getType(), bases, isInstance ? 1 : 0);
    Value *index = builder.CreateAdd(read, builder.CreateLoad(read->getType(), address));
    read->replaceUsesWithIf(index, [&](const Use &use) { return use.getUser() != index; });
    changed = true;
  }
  return changed;
}

} // namespace unpoint::lower
