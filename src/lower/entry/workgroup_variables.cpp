#include "lower/entry/workgroup_variables.h"

#include "core/stages.h"
#include "ir/locals.h"
#include "ir/memory.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/entry/grid.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// What one invocation stores at a time: the variable's own element if it can be, so that it keeps its type.
Type *unitOf(const GlobalVariable &variable) {
  const DataLayout &layout = variable.getDataLayout();
  Type *element = variable.getValueType();
  while (element->isArrayTy()) element = element->getArrayElementType();
  if (element->isSingleValueType() && layout.getTypeStoreSize(element) >= 4) return element;
  return Type::getIntNTy(variable.getContext(), 8 * MinAlign(layout.getTypeAllocSize(variable.getValueType()), 4));
}

/// The invocations take turns along the variable.
void storeInitializer(GlobalVariable &variable, Instruction &before, IRBuilder<> &builder, Context &context) {
  const DataLayout &layout = variable.getDataLayout();
  Constant *initializer = variable.getInitializer();
  Type *unit = unitOf(variable);
  const Align alignment = layout.getABITypeAlign(unit);
  variable.setAlignment(std::max(variable.getAlign().valueOrOne(), alignment));
  const uint64_t count = layout.getTypeAllocSize(variable.getValueType()) / layout.getTypeAllocSize(unit);

  builder.SetInsertPoint(before.getParent(), before.getIterator());
  Grid grid(builder, context);
  Value *first = grid.localIndex();
  Value *stride = builder.CreateMul(builder.CreateMul(grid.groupSize(0), grid.groupSize(1)), grid.groupSize(2));
  BasicBlock *done = before.getParent();
  BasicBlock *start = done->splitBasicBlockBefore(&before);
  BasicBlock *test = BasicBlock::Create(builder.getContext(), "", done->getParent(), done);
  BasicBlock *body = BasicBlock::Create(builder.getContext(), "", done->getParent(), done);
  start->getTerminator()->setSuccessor(0, test);

  builder.SetInsertPoint(test);
  PHINode *index = builder.CreatePHI(builder.getInt32Ty(), 2, "element");
  builder.CreateCondBr(builder.CreateICmpULT(index, builder.getInt32(count)), body, done);
  builder.SetInsertPoint(body);
  Value *value = Constant::getNullValue(unit);
  if (!initializer->isNullValue()) {
    auto *table = new GlobalVariable(*variable.getParent(), initializer->getType(), true, GlobalValue::InternalLinkage,
                                     initializer, "initial");
    table->setAlignment(variable.getAlign());
    value = builder.CreateAlignedLoad(unit, builder.CreateInBoundsGEP(unit, table, index), alignment);
  }
  builder.CreateAlignedStore(value, builder.CreateInBoundsGEP(unit, &variable, index), alignment);
  index->addIncoming(first, start);
  index->addIncoming(builder.CreateNUWAdd(index, stride), body);
  builder.CreateBr(test);
}

} // namespace

bool initializeWorkgroupVariables(Module &module, Context &context) {
  SmallVector<GlobalVariable *> variables;
  for (GlobalVariable &variable : module.globals())
    if (ir::memoryOf(variable) == ir::Memory::Workgroup && variable.hasInitializer()) variables.push_back(&variable);

  Function &entry = ir::entryOf(module);
  IRBuilder<> builder(module.getContext());
  Instruction *barrier = nullptr;
  for (GlobalVariable *variable : variables) {
    // A stage that uses workgroup memory is refused.
    if (!isa<UndefValue>(variable->getInitializer()) && abilitiesOf(context.signature.stage).hasWorkgroups) {
      if (!barrier) {
        ir::gatherFixedAllocas(entry);
        builder.SetInsertPoint(entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        if (DISubprogram *source = entry.getSubprogram())
          builder.SetCurrentDebugLocation(DILocation::get(module.getContext(), source->getLine(), 0, source));
        barrier = ir::callOperation(builder, Op::Barrier, builder.getVoidTy());
      }
      storeInitializer(*variable, *barrier, builder, context);
    }
    ir::setMemory(*variable, ir::Memory::Workgroup);
  }
  return !variables.empty();
}

} // namespace unpoint::lower
