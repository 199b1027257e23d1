#include "lower/entry/grid.h"

#include "core/dispatch_limits.h"
#include "ir/locals.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/resources.h"
#include "lower/subgroups/link_subgroups.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using Role = ImplicitParameter::Role;

/// A built-in input that is below `end`.
CallInst *fromDevice(IRBuilderBase &builder, Op op, uint32_t axis, uint32_t end = maxThreadsAlongAnAxis) {
  CallInst *input = ir::callOperation(builder, op, builder.getInt32Ty(), {builder.getInt32(axis)});
  input->addRetAttr(Attribute::NoUndef);
  input->addRangeRetAttr({APInt(32, 0), APInt(32, end)});
  return input;
}

} // namespace

Value *Grid::globalId(uint32_t axis) {
  Value *id =
      isPacked() ? builder.CreateMul(groupId(axis), fullGroupSize(axis)) : fromDevice(builder, Op::GlobalId, axis);
  if (isPacked()) id = builder.CreateAdd(id, localId(axis));
  return context.specialization.globalOffset ? builder.CreateAdd(id, globalOffset(axis)) : id;
}

Value *Grid::globalOffset(uint32_t axis) {
  return context.specialization.globalOffset ? fromHost(Role::GlobalOffset, axis) : builder.getInt32(0);
}

Value *Grid::globalSize(uint32_t axis) {
  if (mayBePartial(axis)) return fromHost(Role::GridSize, axis);
  return builder.CreateMul(groupCount(axis), fullGroupSize(axis));
}

Value *Grid::dimensions() {
  Value *count = builder.getInt32(1);
  for (const uint32_t axis : {1, 2})
    count = builder.CreateSelect(builder.CreateICmpUGT(globalSize(axis), builder.getInt32(1)),
                                 builder.getInt32(axis + 1), count);
  return builder.CreateBinaryIntrinsic(Intrinsic::umax, fromHost(Role::Dimensions, 0), count);
}

Value *Grid::groupId(uint32_t axis) { return fromDevice(builder, Op::GroupId, axis); }
Value *Grid::groupCount(uint32_t axis) {
  return fromDevice(builder, Op::GroupCount, axis, maxThreadsAlongAnAxis / context.signature.workgroupSize[axis] + 1);
}

Value *Grid::localId(uint32_t axis) {
  if (!isPacked() || !mayBePartial(axis)) return deviceLocalId(axis);
  Value *rest = localIndex();
  for (uint32_t faster = 0; faster < axis; ++faster) rest = builder.CreateUDiv(rest, groupSize(faster));
  return builder.CreateURem(rest, groupSize(axis));
}

Value *Grid::groupSize(uint32_t axis) {
  if (!mayBePartial(axis)) return fullGroupSize(axis);
  Value *start = builder.CreateMul(groupId(axis), fullGroupSize(axis));
  Value *remaining = builder.CreateSub(globalSize(axis), start);
  return builder.CreateBinaryIntrinsic(Intrinsic::umin, remaining, fullGroupSize(axis));
}

Value *Grid::fullGroupSize(uint32_t axis) { return builder.getInt32(context.signature.workgroupSize[axis]); }

Value *Grid::localIndex() {
  Value *index = deviceLocalId(2);
  for (const uint32_t axis : {1, 0}) {
    Value *rowStart = builder.CreateNUWMul(index, isPacked() ? fullGroupSize(axis) : groupSize(axis));
    index = builder.CreateNUWAdd(rowStart, deviceLocalId(axis));
  }
  return index;
}

Value *Grid::isSurplus() {
  if (isPacked()) {
    Value *count = builder.getInt32(1);
    for (const uint32_t axis : {0, 1, 2}) count = builder.CreateMul(count, groupSize(axis));
    return builder.CreateICmpUGE(localIndex(), count);
  }
  Value *beyond = builder.getFalse();
  for (const uint32_t axis : {0, 1, 2}) {
    if (!mayBePartial(axis)) continue;
    Value *id = fromDevice(builder, Op::GlobalId, axis);
    beyond = builder.CreateOr(builder.CreateICmpUGE(id, globalSize(axis)), beyond);
  }
  return beyond;
}

bool Grid::mayBePartial(uint32_t axis) const {
  return context.specialization.exactGrid && context.signature.workgroupSize[axis] > 1;
}

bool Grid::isPacked() const {
  const auto axes = std::ranges::count_if(context.signature.workgroupSize, [](uint32_t size) { return size > 1; });
  return context.specialization.exactGrid && axes > 1 && usesSubgroups(*builder.GetInsertBlock()->getModule());
}

Value *Grid::deviceLocalId(uint32_t axis) {
  const uint32_t size = context.signature.workgroupSize[axis];
  if (size == 1) return builder.getInt32(0);
  return fromDevice(builder, Op::LocalId, axis, size);
}

Value *Grid::fromHost(Role role, uint32_t axis) {
  Constant *vector = implicitParameter(*builder.GetInsertBlock()->getModule(), context, role);
  Type *word = builder.getInt32Ty();
  LoadInst *component = builder.CreateLoad(word, builder.CreateConstInBoundsGEP1_32(word, vector, axis));
  component->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
  return component;
}

bool skipSurplusInvocations(Module &module, Context &context) {
  if (!context.specialization.exactGrid) return false;
  Function &entry = ir::entryOf(module);
  ir::gatherFixedAllocas(entry);
  const BasicBlock::iterator start = entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  IRBuilder<> builder(&*start);
  Instruction *stop = SplitBlockAndInsertIfThen(Grid(builder, context).isSurplus(), start, true);
  ReplaceInstWithInst(stop, ReturnInst::Create(module.getContext()));
  return true;
}

} // namespace unpoint::lower
