#include "lower/statics/foreign_blocks.h"

#include "ir/heap.h"
#include "ir/reachable.h"
#include "lower/analysis/points_to.h"
#include "lower/statics/footprints.h"
#include "lower/statics/refusals.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

bool storesAsNumber(const Region &blocks, Module &module, const PointsTo &pointsTo) {
  return any_of(ir::instructionsOf<PtrToIntInst>(module), [&](const PtrToIntInst *number) {
    return any_of(number->users(), IsaPred<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>) &&
           is_contained(pointsTo.addressesIn(*number), &blocks);
  });
}

/// The analysis may not tell the links of a container from the numbers beside them, so those count only for a reason.
bool mayReadAddress(const Instruction &read, bool areNumbersAddresses) {
  Type *type = accessAt(read)->type;
  if (!type->isIntegerTy()) return !type->isFPOrFPVectorTy() && !type->isIntOrIntVectorTy();
  return type->getIntegerBitWidth() >= 64 && (areNumbersAddresses || any_of(read.users(), IsaPred<IntToPtrInst>));
}

} // namespace

void refuseForeignBlocks(const GlobalVariable &blocks, Function &entry, const PointsTo &pointsTo,
                         const Ordering &ordering) {
  // Regions that may hold what another invocation wrote. The heap does once an address of it has come from one.
  SmallPtrSet<const Region *, 8> foreign;
  const Region *heap = nullptr;
  for (const Region &region : pointsTo.regions.all()) {
    const auto *variable = dyn_cast<GlobalVariable>(region.object);
    if (variable && ir::isHeap(*variable))
      heap = &region;
    else if (variable && ir::isShared(ir::memoryOf(*variable)))
      foreign.insert(&region);
  }
  const auto isForeign = [&](const Value &pointer) {
    return any_of(pointsTo.targetsOf(pointer, false), [&](const Region *region) { return foreign.contains(region); });
  };

  std::vector<Instruction *> reads;
  for (Function *function : calledFrom(entry, false))
    for (Instruction &read : instructions(*function))
      if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst, MemTransferInst>(read) &&
          (read.isAtomic() || ordering.mayPrecede(entry.front().front(), &read)))
        reads.push_back(&read);

  const bool areNumbersAddresses = storesAsNumber(*pointsTo.regions.of(blocks), *entry.getParent(), pointsTo);
  for (size_t before = 0; std::exchange(before, foreign.size()) != foreign.size();) {
    for (Instruction *read : reads) {
      if (const auto *copy = dyn_cast<MemTransferInst>(read)) {
        if (isForeign(*copy->getSource())) foreign.insert_range(pointsTo.targetsOf(*copy->getDest(), true));
        continue;
      }
      if (!isForeign(*accessAt(*read)->pointer) || !mayReadAddress(*read, areNumbersAddresses)) continue;
      const auto addresses = pointsTo.addressesIn(*read);
      if (is_contained(addresses, heap)) foreign.insert(heap);
      if (is_contained(addresses, pointsTo.regions.of(blocks)))
        return refuseAt(*read,
                        {"this may be another invocation's pointer into a block that a static's initializer allocated",
                         "pass an index, or allocate the block in the kernel"});
    }
  }
}

} // namespace unpoint::lower
