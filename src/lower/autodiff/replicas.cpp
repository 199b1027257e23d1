#include "lower/autodiff/replicas.h"

#include "ir/markers.h"
#include "ir/operations.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower::autodiff {
namespace {

/// Whether it matters how many groups run it, as with a count or a `printf`.
bool addsUp(const Instruction &instruction, const Accesses &accesses) {
  if (const Touch *touch = accesses.at(instruction))
    return touch->reads() && touch->writes() && touch->reaches(ir::Memory::Buffer);
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->mayWriteToMemory() && !call->onlyAccessesArgMemory() && !ir::operationCalledBy(*call) &&
         !ir::isMarker(*call->getCalledFunction());
}

} // namespace

std::optional<uint64_t> axisOf(const Value &value, std::initializer_list<Op> inputs) {
  const std::optional<Op> op = ir::operationCalledBy(value);
  if (!op || !is_contained(inputs, *op)) return std::nullopt;
  return cast<ConstantInt>(cast<CallInst>(value).getArgOperand(0))->getZExtValue();
}

Value *inputAlong(unsigned axis, Op input, IRBuilderBase &builder) {
  return ir::callOperation(builder, input, builder.getInt32Ty(), {builder.getInt32(axis)});
}

Replicas::Replicas(const Order &order, const Accesses &accesses)
    : isIdempotent(none_of(order.instructions(), [&](const Instruction *next) { return addsUp(*next, accesses); })) {
  // A ticket tells invocations apart as well as an id does.
  const auto learnsFromOthers = [&](const Touch &touch) {
    const auto changes = [&](const Region *region) {
      return ir::isShared(region->memory) && !accesses.writersOf(*region).empty();
    };
    return touch.at->isAtomic() && !touch.at->use_empty() && any_of(touch.regions, changes);
  };
  if (any_of(accesses.all(), learnsFromOthers)) return;
  axes = {0, 1, 2};
  for (const Instruction *instruction : order.instructions())
    if (const auto axis = axisOf(*instruction, {Op::GlobalId, Op::GroupId})) llvm::erase(axes, *axis);
}

void Replicas::stopLaterOnes(Instruction &before) const {
  if (axes.empty()) return;
  IRBuilder<> builder(&before);
  Value *bits = inputAlong(axes.front(), Op::GroupId, builder);
  for (const unsigned axis : drop_begin(axes)) bits = builder.CreateOr(bits, inputAlong(axis, Op::GroupId, builder));
  ReplaceInstWithInst(SplitBlockAndInsertIfThen(builder.CreateIsNotNull(bits), &before, true),
                      ReturnInst::Create(builder.getContext()));
}

Value *Replicas::count(Type *type, IRBuilderBase &builder) const {
  Value *product = nullptr;
  for (const unsigned axis : axes) {
    Value *groups = builder.CreateUIToFP(inputAlong(axis, Op::GroupCount, builder), type);
    product = product ? builder.CreateFMul(product, groups) : groups;
  }
  return product;
}

} // namespace unpoint::lower::autodiff
