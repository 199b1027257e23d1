#include "lower/autodiff/pieces.h"

#include "lower/autodiff/tape.h"

using namespace llvm;

namespace unpoint::lower::autodiff {

Value *isLastPiece(const Touch &touch, Type *whole, IRBuilderBase &builder) {
  const int64_t size = bytesOf(whole);
  if (touch.offset.stride % size == 0) return builder.getInt1(mod(touch.offset.bias + touch.size, size) == 0);
  Value *offset = nullptr;
  for (const Region *region : touch.regions) {
    Value *own = offsetInto(touch.pointer, *region, builder);
    offset = offset ? builder.CreateSelect(pointsInto(touch.pointer, *region, builder), own, offset) : own;
  }
  return builder.CreateICmpEQ(builder.CreateAnd(offset, size - 1), builder.getInt32(size - touch.size));
}

Place placeOfLane(const Touch &touch, ArrayRef<const Region *> regions, const Lane &lane, const Lanes &lanes,
                  Shadows &shadows, IRBuilderBase &builder) {
  if (!lanes.isPiece(touch)) return shadows.placeOf(touch, regions, lane.bit / 8, lane.type, builder);
  Place place = shadows.placeAround(touch, regions, lane.type, builder);
  place.exists = both(place.exists, isLastPiece(touch, lane.type, builder), builder);
  return place;
}

Place placeOfCut(const Touch &touch, ArrayRef<const Region *> regions, const Lanes &lanes, Shadows &shadows,
                 IRBuilderBase &builder) {
  // Some bytes of a derivative can be zero although it is not.
  if (Type *whole = lanes.floatAround(touch); whole && touch.isAligned())
    return shadows.placeAround(touch, regions, whole, builder);
  return shadows.placeOf(touch, regions, 0, builder.getIntNTy(8 * touch.size), builder);
}

void PieceCount::add(const Touch &store, Type *whole) {
  IRBuilder<> &builder = emitter.builder;
  if (!balance) {
    balance = addVariable(kernel.function, builder.getInt32Ty(), "pieces");
    IRBuilder<>(&*kernel.function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca())
        .CreateStore(builder.getInt32(0), balance);
    first = store.at;
  }
  // The last piece makes up for the others.
  Value *weight = builder.CreateSelect(isLastPiece(store, whole, builder),
                                       builder.getInt32(store.size - bytesOf(whole)), builder.getInt32(store.size));
  builder.CreateStore(builder.CreateAdd(builder.CreateLoad(builder.getInt32Ty(), balance), weight), balance);
}

void PieceCount::check() {
  IRBuilder<> &builder = emitter.builder;
  for (BasicBlock *block : kernel.order.blocks()) {
    if (!balance || !isa<ReturnInst>(block->getTerminator())) continue;
    emitter.moveTo(*block->getTerminator(), first);
    emitter.expectZero(builder.CreateLoad(builder.getInt32Ty(), balance));
  }
}

} // namespace unpoint::lower::autodiff
