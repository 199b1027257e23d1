#include "lower/heap/confine_atomics.h"

#include "core/stages.h"
#include "core/text.h"
#include "ir/heap.h"
#include "ir/markers.h"
#include "ir/program_order.h"
#include "ir/reachable.h"
#include "lower/analysis/points_to.h"
#include "lower/pointers/atomics.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

struct Atomic {
  Instruction *instruction;
  SmallVector<const Region *, 4> otherShared;
};

bool isBeyondTarget(const Atomic &atomic) {
  const Instruction &instruction = *atomic.instruction;
  return isStrongerThanMonotonic(ir::orderingOf(instruction)) ||
         instruction.getDataLayout().getTypeStoreSize(accessAt(instruction)->type) > 4;
}

void trapInOtherSharedMemory(const Atomic &atomic, const Context &context) {
  if (atomic.otherShared.empty()) return;
  IRBuilder<> builder(atomic.instruction);
  Value *pointer = builder.CreateAddrSpaceCast(accessAt(*atomic.instruction)->pointer, builder.getPtrTy());
  Value *isInAny = builder.getFalse();
  for (const Region *region : atomic.otherShared) {
    Value *start = builder.CreateAddrSpaceCast(region->object, builder.getPtrTy());
    Value *end = builder.CreatePtrAdd(start, builder.getInt64(region->size ? region->size : INT32_MAX));
    isInAny = builder.CreateOr(
        builder.CreateAnd(builder.CreateICmpUGE(pointer, start), builder.CreateICmpULT(pointer, end)), isInAny);
  }
  ir::markTrapIf(builder, isInAny,
                 concat("the ", context.target.name,
                        " target has only relaxed atomics of 32 bits, and other invocations can reach this one"));
}

} // namespace

bool confineHeapAtomics(Module &module, Context &context) {
  if (!ir::heapOf(module) || context.target.hasFences || !abilitiesOf(context.signature.stage).hasWorkgroups)
    return false;
  const PointsTo &pointsTo = context.analyses.pointsTo(module);
  std::vector<Atomic> atomics;
  for (Instruction *instruction : ir::instructionsOf<Instruction>(module)) {
    if (!instruction->isAtomic() || isa<FenceInst>(instruction)) continue;
    SmallVector<const Region *, 4> regions = pointsTo.regionsOf(*accessAt(*instruction)->pointer);
    const auto isHeap = [](const Region *region) { return ir::isHeap(*region->object); };
    if (none_of(regions, isHeap)) continue;
    erase_if(regions, [&](const Region *region) { return isHeap(region) || !ir::isShared(region->memory); });
    atomics.push_back({instruction, std::move(regions)});
  }
  if (none_of(atomics, isBeyondTarget)) return false;
  for (const Atomic &atomic : atomics) {
    IRBuilder<> builder(atomic.instruction);
    builder.CreateCall(module.getOrInsertFunction(ir::ownerCheckSymbol, builder.getVoidTy(), builder.getPtrTy()),
                       builder.CreateAddrSpaceCast(accessAt(*atomic.instruction)->pointer, builder.getPtrTy()));
    if (!isBeyondTarget(atomic)) continue;
    trapInOtherSharedMemory(atomic, context);
    makePlain(*atomic.instruction);
  }
  return true;
}

} // namespace unpoint::lower
