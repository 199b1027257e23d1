#include "lower/autodiff/repeats.h"

#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace unpoint::lower::autodiff {
namespace {

/// As in `y[i] += x`, where two invocations would not even agree on the result.
bool updatesItsElement(const Kernel &kernel, const Activity &activity, const Region &region, const Touch &store) {
  return any_of(kernel.accesses.readersOf(region), [&](const Touch *load) {
    return load->pointer == store.pointer && !load->at->isAtomic() && load->size >= store.size &&
           activity.isUseful(*load->at) && kernel.dominators.dominates(load->at, store.at) &&
           !kernel.order.hasBarrierBetween(kernel.order.of(*load->at), kernel.order.of(*store.at));
  });
}

} // namespace

Repeats findRepeats(const Kernel &kernel, const Lanes &lanes, const Activity &activity, const Uniformity &uniformity,
                    const Region &region) {
  using enum Repeats::Remedy;
  const Accesses &accesses = kernel.accesses;
  Repeats repeats;
  if (!ir::isShared(region.memory)) return repeats;
  SmallVector<const Touch *> stores;
  for (const Touch *writer : accesses.writersOf(region)) {
    for (const Lane &lane : lanes.of(*writer->at)) repeats.floatSize = std::min(repeats.floatSize, lane.width() / 8);
    if (isa<StoreInst>(writer->at) && activity.isVaried(*writer->at, Activity::StoredFloats) &&
        !updatesItsElement(kernel, activity, region, *writer))
      stores.push_back(writer);
  }
  if (stores.empty() || isOwnedByOne(kernel, uniformity, region, stores)) return repeats;

  const Role &role = accesses.roleOf(region);
  const bool keepsSeeds = role.isOutput && !role.isInput;
  if (keepsSeeds) {
    if (auto limits = limitsToBeOwnedByOne(kernel, uniformity, region, stores)) return {None, std::move(*limits)};
  }
  const bool staysInGroup = isOwnedByOneGroup(kernel, uniformity, region, stores);
  const bool isReadBack = any_of(accesses.readersOf(region), [&](const Touch *reader) {
    return reader->writes() || activity.readsActive(*reader, region);
  });
  // Seeds that are taken in a loop would fill the tape.
  const bool loops = any_of(stores, [&](const Touch *store) { return kernel.loopOf(*store->at); });
  if (!keepsSeeds || (staysInGroup && (isReadBack || !loops)))
    repeats.remedy = Take;
  else
    repeats.remedy = isReadBack ? TakeAndCheck : Claim;
  return repeats;
}

} // namespace unpoint::lower::autodiff
