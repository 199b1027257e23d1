#include "lower/autodiff/replicas.h"

#include "ir/operations.h"

using namespace llvm;

namespace unpoint::lower::autodiff {

std::optional<uint64_t> axisOf(const Value &value, std::initializer_list<Op> inputs) {
  const std::optional<Op> op = ir::operationCalledBy(value);
  if (!op || !is_contained(inputs, *op)) return std::nullopt;
  return cast<ConstantInt>(cast<CallInst>(value).getArgOperand(0))->getZExtValue();
}

Value *inputAlong(unsigned axis, Op input, IRBuilderBase &builder) {
  return ir::callOperation(builder, input, builder.getInt32Ty(), {builder.getInt32(axis)});
}

Replicas::Replicas(const Order &order, const Accesses &accesses) {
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

Value *Replicas::isLater(IRBuilderBase &builder) const {
  Value *bits = nullptr;
  for (const unsigned axis : axes) {
    Value *id = inputAlong(axis, Op::GroupId, builder);
    bits = bits ? builder.CreateOr(bits, id) : id;
  }
  return bits ? builder.CreateIsNotNull(bits) : nullptr;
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
