#include "lower/autodiff/shadows.h"

#include "ir/operations.h"
#include "lower/autodiff/bit_moves.h"
#include "lower/autodiff/teams.h"
#include "lower/resources.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower::autodiff {
namespace {

constexpr uint64_t maxBufferBytes = uint64_t{1} << 31;

Value *distance(Value *pointer, const Region &region, IRBuilderBase &builder) {
  Type *wide = builder.getInt64Ty();
  return builder.CreateSub(builder.CreatePtrToInt(pointer, wide), builder.CreatePtrToInt(region.object, wide));
}

/// The same offset in the shadow. Taking the pointer's own steps again keeps what is known of their strides.
Value *movedTo(Value *shadow, Value *pointer, const Region &region, IRBuilderBase &builder) {
  SmallVector<GEPOperator *> steps;
  for (; isa<GEPOperator, AddrSpaceCastOperator>(pointer); pointer = cast<User>(pointer)->getOperand(0))
    if (auto *step = dyn_cast<GEPOperator>(pointer)) steps.push_back(step);
  if (pointer != region.object) shadow = builder.CreateInBoundsPtrAdd(shadow, offsetInto(pointer, region, builder));
  for (GEPOperator *step : reverse(steps))
    shadow = builder.CreateGEP(step->getSourceElementType(), shadow, SmallVector<Value *>(step->indices()), "",
                               step->getNoWrapFlags());
  return shadow;
}

} // namespace

Value *offsetInto(Value *pointer, const Region &region, IRBuilderBase &builder) {
  return builder.CreateTrunc(distance(pointer, region, builder), builder.getInt32Ty());
}

Value *pointsInto(Value *pointer, const Region &region, IRBuilderBase &builder) {
  return builder.CreateICmpULT(distance(pointer, region, builder),
                               builder.getInt64(region.size ? region.size : maxBufferBytes));
}

Value *Shadows::shadowOf(const Region &region) {
  if (kernel.accesses.isBound(region)) return kernel.accesses.roleOf(region).shadow;
  Value *&shadow = shadows[&region];
  if (shadow) return shadow;
  // Clang names a static after its function and itself.
  const auto [scope, own] = region.object->getName().split('.');
  const bool isStatic = isa<GlobalVariable>(region.object) && !own.empty() && !isDigit(own.front());
  const std::string name = ("d_" + (isStatic ? own : scope)).str();
  const uint64_t size = alignTo(region.size, 4);
  if (region.memory == ir::Memory::Workgroup) return shadow = declareMemory(kernel.module(), region.memory, size, name);

  BasicBlock &entry = kernel.function.getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  AllocaInst *local = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size), nullptr, name);
  local->setAlignment(std::max(region.alignment, Align(8)));
  builder.SetInsertPoint(entry.getFirstNonPHIOrDbgOrAlloca());
  builder.CreateMemSet(local, builder.getInt8(0), size, local->getAlign());
  return shadow = local;
}

Place Shadows::placeOf(const Touch &touch, ArrayRef<const Region *> regions, unsigned byte, Type *type,
                       IRBuilderBase &builder) {
  const auto distanceIn = [&](const Region & /*region*/) { return builder.getInt32(byte); };
  const Align alignment = std::max(touch.alignment, std::min(touch.offset.alignment(), Align(sizeof(double))));
  return locate({.type = type, .alignment = commonAlignment(alignment, byte)}, touch, regions, distanceIn, builder);
}

Place Shadows::placeAround(const Touch &touch, ArrayRef<const Region *> regions, Type *type, IRBuilderBase &builder) {
  const int64_t size = bytesOf(type);
  const auto distanceIn = [&](const Region &region) {
    return builder.CreateNeg(touch.offset.stride % size
                                 ? builder.CreateAnd(offsetInto(touch.pointer, region, builder), size - 1)
                                 : builder.getInt32(mod(touch.offset.bias, size)));
  };
  return locate({.type = type, .alignment = Align(size)}, touch, regions, distanceIn, builder);
}

Place Shadows::locate(Place place, const Touch &touch, ArrayRef<const Region *> regions,
                      function_ref<Value *(const Region &)> distanceIn, IRBuilderBase &builder) {
  const auto within = [&](const Region &region) {
    Value *start = movedTo(shadowOf(region), touch.pointer, region, builder);
    return builder.CreateInBoundsPtrAdd(start, distanceIn(region));
  };
  const bool always = regions.size() == touch.regions.size();
  place.pointer = always ? within(*regions.front()) : shadowOf(*regions.front());
  for (const Region *region : regions.drop_front(always ? 1 : 0)) {
    Value *isInside = pointsInto(touch.pointer, *region, builder);
    place.pointer = builder.CreateSelect(isInside, within(*region), place.pointer);
    if (!always) place.exists = place.exists ? builder.CreateOr(place.exists, isInside) : isInside;
  }
  return place;
}

void Shadows::clearWorkgroupShadows(Emitter &emitter) const {
  const auto isShared = [](const auto &entry) { return entry.first->memory == ir::Memory::Workgroup; };
  if (none_of(shadows, isShared)) return;
  IRBuilder<> &builder = emitter.builder;
  Instruction &start = *kernel.function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  emitter.moveTo(start, nullptr);
  Value *self = localIndex(kernel, builder);
  const uint32_t invocations = invocationsInGroup(kernel);
  for (const auto &[region, shadow] : make_filter_range(shadows, isShared)) {
    const uint32_t words = divideCeil(region->size, 4);
    const auto [body, iteration] =
        SplitBlockAndInsertSimpleForLoop(builder.getInt32(divideCeil(words, invocations)), start.getIterator());
    builder.SetInsertPoint(body);
    Value *word = builder.CreateNUWAdd(builder.CreateNUWMul(iteration, builder.getInt32(invocations)), self);
    Value *exists = words % invocations ? builder.CreateICmpULT(word, builder.getInt32(words)) : nullptr;
    emitter.store(
        {builder.CreateInBoundsGEP(builder.getFloatTy(), shadow, word), exists, builder.getFloatTy(), Align(4)},
        ConstantFP::getZero(builder.getFloatTy()));
  }
  builder.SetInsertPoint(&start);
  ir::callOperation(builder, Op::Barrier, builder.getVoidTy());
}

} // namespace unpoint::lower::autodiff
