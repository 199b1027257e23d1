#include "lower/autodiff/bit_sources.h"
#include "lower/autodiff/linearizer.h"
#include "lower/autodiff/prepare.h"
#include "lower/pointers/wide_atomics.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace unpoint::lower::autodiff {
namespace {

using Kind = Step::Kind;

bool isSum(const Instruction &access) {
  const auto *update = dyn_cast<AtomicRMWInst>(&access);
  return update && (update->getOperation() == AtomicRMWInst::FAdd || update->getOperation() == AtomicRMWInst::FSub);
}

bool hasCertainLane(ArrayRef<Lane> lanes) {
  return any_of(lanes, [](const Lane &lane) { return lane.isCertain; });
}

ir::Unsupported atomicHasNoDerivative() {
  return {"cannot differentiate this atomic operation",
          "only an atomic sum of floats whose result is not used has a derivative"};
}

} // namespace

void Linearizer::checkNamedBuffers() {
  const Accesses &accesses = kernel.accesses;
  for (const Region &region : accesses.regions()) {
    const Role &role = accesses.roleOf(region);
    const bool isUsed = !accesses.readersOf(region).empty() || !accesses.writersOf(region).empty();
    if (!role.shadow || !isUsed || (kernel.isReplay && !role.isOutput) || lanes.holdsFloats(region)) continue;
    kernel.context.diagnostics.error(
        kernel.context.signature.position,
        concat("'", role.argument->name, "' has no derivative: neither its type nor its use shows a float in it"));
  }
}

void Linearizer::visitRead(const Touch &touch) {
  const RegionList regions = filter_to_vector<2>(touch.regions, [&](const Region *region) {
    const bool canHaveShadow = !kernel.accesses.isBound(*region) || kernel.accesses.roleOf(*region).shadow;
    return canHaveShadow && activity.readsActive(touch, *region);
  });
  if (regions.empty() || refuseIfAmbiguous()) return;
  if (lanes.of(*touch.at).empty()) return visitCut(touch, regions);
  const auto isWritten = [&](const Region *region) { return !kernel.accesses.writersOf(*region).empty(); };
  const bool takes = !kernel.isReverse && isSwapOfAdjoint(*touch.at);
  if (touch.at->isAtomic() && !takes && hasCertainLane(lanes.of(*touch.at)) && any_of(regions, isWritten))
    return refuse(atomicHasNoDerivative());

  const bool contended = kernel.isReverse && isContended(touch, regions);
  const bool addsDoubles = hasWideAtomics(kernel.context.target) && all_of(regions, [](const Region *region) {
                             return region->memory != ir::Memory::Workgroup;
                           });
  for (const Lane &lane : lanes.of(*touch.at)) {
    if (contended && lane.type->isDoubleTy() && !addsDoubles)
      return refuse({"several invocations may read this double, and the device cannot add to its gradient atomically",
                     "make it a float, give each invocation its own, use forward mode, or for a buffer give --features "
                     "int64,atomics64"});
    Step &step = add(Kind::Load);
    step.result = {touch.at, lane.bit, lane.type};
    step.place = placeOfLane(touch, regions, lane, lanes, shadows, builder);
    step.takes = takes;
    step.isContended = contended;
    if (contended) step.isOwned = conditionToOwn(touch);
    // Lanes that all read one element can add to it once.
    if (contended && kernel.context.target.has(Feature::Subgroups) && !touch.reaches(ir::Memory::Private) &&
        uniformity.of(*touch.pointer) <= UniformIn::Iteration)
      step.exchange = Op::SubgroupFAdd;
    step.seed = seedOf(touch, regions, lane);
  }
}

void Linearizer::visitWrite(const Touch &touch) {
  if (!kernel.isReverse && isSwapOfAdjoint(*touch.at)) return;
  checkUntypedCopy(touch);
  const bool isCut = lanes.of(*touch.at).empty();
  if (isCut && !lanes.cutsFloat(touch)) return;
  const RegionList regions =
      filter_to_vector<2>(touch.regions, [&](const Region *region) { return writesShadow(touch, *region); });
  if (regions.empty()) return;
  const bool isVaried = activity.isVaried(*touch.at, Activity::StoredFloats);
  const bool overwrites = any_of(regions, [&](const Region *region) { return overwritesDerivative(touch, *region); });
  // Forward mode also writes the zeros: a shadow need not start with them.
  const bool writesZeros = !kernel.isReverse && !isCut && isa<StoreInst>(touch.at);
  if (!isVaried && !writesZeros && (!overwrites || isSum(*touch.at))) return;
  if (touch.at->isAtomic() && !isSum(*touch.at)) {
    const bool changesFloat = isa<AtomicRMWInst>(touch.at) && !isCut;
    if (changesFloat || (isVaried && hasCertainLane(lanes.of(*touch.stored)))) return refuse(atomicHasNoDerivative());
  }
  if (isCut) return visitCut(touch, regions);
  if (refuseIfAmbiguous()) return;

  if (isSum(*touch.at)) {
    // Only in a buffer do the sums of replicas collide.
    for (const ir::Memory memory : {ir::Memory::Buffer, ir::Memory::Workgroup, ir::Memory::Private})
      addSum(touch, filter_to_vector<2>(regions, [&](const Region *region) { return region->memory == memory; }));
    return;
  }
  std::map<Repeats::Remedy, RegionList> byRemedy;
  for (const Region *region : regions) {
    const Repeats &found = repeatsIn(*region);
    // A store of a constant takes nothing, but must claim the seed that it hides from earlier stores.
    byRemedy[isVaried || found.remedy == Repeats::Remedy::Claim ? found.remedy : Repeats::Remedy::None].push_back(
        region);
    for (const RowLimit &limit : found.limits) {
      if (limit.touch != &touch) continue;
      Value *isInside = touch.regions.size() > 1 ? pointsInto(touch.pointer, *region, builder) : nullptr;
      emitter.trapAtEndIf(both(isInside, limit.isExceeded(kernel, builder), builder),
                          concat("this stores beyond the end of a row of '",
                                 kernel.accesses.roleOf(*region).argument->name,
                                 "', into the next, so reverse mode would count an element twice"));
    }
  }
  for (const auto &[remedy, alike] : byRemedy) addStore(touch, alike, remedy);
  if (lanes.isPiece(touch) && isVaried) checkPiece(touch, regions);
}

const Repeats &Linearizer::repeatsIn(const Region &region) {
  const auto [known, isNew] = repeats.try_emplace(&region);
  if (isNew && kernel.isReverse) known->second = findRepeats(kernel, lanes, activity, uniformity, region);
  return known->second;
}

void Linearizer::addSum(const Touch &touch, const RegionList &regions) {
  if (regions.empty()) return;
  const bool countsReplicas = kernel.isReverse && regions.front()->memory == ir::Memory::Buffer;
  Value *factor = countsReplicas ? kernel.replicas.count(touch.type, builder) : nullptr;
  if (cast<AtomicRMWInst>(touch.at)->getOperation() == AtomicRMWInst::FSub)
    factor = builder.CreateFNeg(factor ? factor : ConstantFP::get(touch.type, 1));
  Step &step = add(Kind::Accumulate);
  step.result = {touch.at, 0, touch.type};
  step.place = shadows.placeOf(touch, regions, 0, touch.type, builder);
  addTerm(step, touch.stored, {0, touch.type}, {.factor = factor});
}

void Linearizer::addStore(const Touch &touch, const RegionList &regions, Repeats::Remedy remedy) {
  using enum Repeats::Remedy;
  const bool overwrites = any_of(regions, [&](const Region *region) { return overwritesDerivative(touch, *region); });
  for (const Lane &lane : lanes.of(*touch.at)) {
    Step &step = add(Kind::Store);
    step.result = {touch.at, lane.bit, lane.type};
    step.place = placeOfLane(touch, regions, lane, lanes, shadows, builder);
    addTerm(step, touch.stored, lane);
    step.isContended = remedy == Take || remedy == TakeAndCheck;
    step.overwrites = overwrites && remedy != Claim;
    if (remedy == Claim || remedy == TakeAndCheck) step.claim = claimOf(touch, regions, lane, step.place);
    if (step.overwrites || step.isContended) step.seed = seedOf(touch, regions, lane);
  }
}

Value *Linearizer::claimOf(const Touch &touch, const RegionList &regions, const Lane &lane, const Place &place) {
  const int64_t byte = lanes.isPiece(touch) ? touch.size - bytesOf(lane.type) : lane.bit / 8;
  Value *bit = nullptr;
  for (const Region *region : regions) {
    Value *isInside = regions.size() > 1 ? pointsInto(touch.pointer, *region, builder) : nullptr;
    Value *offset = builder.CreateAdd(offsetInto(touch.pointer, *region, builder), builder.getInt32(byte));
    Value *own = claims.bitFor(*region, repeatsIn(*region).floatSize, offset, both(place.exists, isInside, builder));
    bit = bit ? builder.CreateSelect(isInside, own, bit) : own;
  }
  return bit;
}

/// The last piece of a float must stay the last, and the others must be moved too.
void Linearizer::checkPiece(const Touch &store, const RegionList &regions) {
  const Touch &load = *kernel.accesses.at(*store.stored);
  const Lane &lane = lanes.of(*store.at).front();
  Step &check = add(Kind::ExpectZero);
  if (kernel.isReverse) {
    check.place = placeOfLane(store, regions, lane, lanes, shadows, builder);
    check.place.exists = both(check.place.exists, builder.CreateNot(isLastPiece(load, lane.type, builder)), builder);
  } else {
    addTerm(check, load.at, lane, {.condition = builder.CreateNot(isLastPiece(store, lane.type, builder))});
  }
  // Invocations may share the work of a copy, and the bytes of a struct may be text.
  const bool mayBeShared = !load.reaches(ir::Memory::Private) && !store.reaches(ir::Memory::Private) &&
                           store.offset.stride % bytesOf(lane.type);
  if (!mayBeShared && (lanes.reachesOnlyFloats(load) || lanes.reachesOnlyFloats(store)))
    pieceCount.add(store, lane.type);
}

/// An access to part of a float is harmless only if no derivative is there.
void Linearizer::visitCut(const Touch &touch, const RegionList &regions) {
  if (lanes.reachesOnlyFloats(touch) && !isRemainderOfCopy(*touch.at)) return refuseBits();
  Step &check = add(Kind::ExpectZero);
  check.place = placeOfCut(touch, regions, lanes, shadows, builder);
  check.isForProbe = kernel.isReverse && !touch.writes();
}

void Linearizer::checkUntypedCopy(const Touch &touch) {
  const auto isUntyped = [&](const Touch &access, bool Role::*named) {
    // What may cut a float is checked when the kernel runs.
    return !lanes.cutsFloat(access) && any_of(access.regions, [&](const Region *region) {
      return kernel.accesses.roleOf(*region).*named && !lanes.isDeclared(*region);
    });
  };
  if (touch.stored && isUntyped(touch, &Role::isOutput) &&
      comesFromLoad(*touch.stored, lanes.otherBitsOf(touch), &BitMove::kept, kernel, lanes,
                    [&](const Touch &load) { return isUntyped(load, &Role::isInput); }))
    refuse({"cannot tell whether this copies floats",
            "declare the type of the buffer's elements, or copy floats one by one"});
}

bool Linearizer::writesShadow(const Touch &touch, const Region &region) {
  const Role &role = kernel.accesses.roleOf(region);
  if (role.isOutput) return true;
  if (!activity.isReadBack(touch, region)) return false;
  if (region.memory == ir::Memory::Statics) {
    if (activity.isVaried(*touch.at, Activity::StoredFloats))
      refuse({"a derivative cannot pass through a static that the dispatch shares",
              "keep the value in a buffer, or make the static thread_local"});
    return false;
  }
  if (region.memory != ir::Memory::Buffer) return true;

  // Only the host can give a buffer a shadow, and that of an input is not ours to overwrite.
  const bool isFloat = touch.type->isFloatingPointTy() || lanes.reachesOnlyFloats(touch);
  const bool isVaried = activity.isVaried(*touch.at, Activity::StoredFloats);
  if (!isVaried && !isFloat && role.isInput) {
    // These may be an integer's bytes. If not, a derivative lies there.
    add(Kind::ExpectZero).place = shadows.placeOf(touch, &region, 0, builder.getIntNTy(8 * touch.size), builder);
  }
  if (!isVaried && !(role.isInput && isFloat)) return false;
  const ir::Unsupported error = {
      concat("the kernel writes '", role.argument->name, "' and reads it again"),
      concat("add '", role.argument->name, "' to ",
             kernel.isLast && kernel.context.specialization.derivatives.size() > 1 ? "the last " : "", "--of")};
  if (touch.regions.size() == 1)
    refuse(error);
  else
    emitter.trapIf(pointsInto(touch.pointer, region, builder), concat(error.reason, "; ", error.advice));
  return false;
}

bool Linearizer::overwritesDerivative(const Touch &touch, const Region &region) const {
  const Accesses &accesses = kernel.accesses;
  return accesses.roleOf(region).isInput || any_of(accesses.writersOf(region), [&](const Touch *other) {
           if (!activity.isVaried(*other->at, Activity::StoredFloats) || !accesses.comesBackTo(touch, *other))
             return false;
           // Clearing a variable's shadow costs less than a proof that it need not be.
           if (region.memory != ir::Memory::Buffer) return true;

           return kernel.order.hasBarrier() ||
                  (!areApartInOne(kernel, touch, *other) &&
                   isPotentiallyReachable(other->at, touch.at, nullptr, &kernel.dominators, &kernel.loops));
         });
}

bool Linearizer::isContended(const Touch &touch, const RegionList &regions) {
  // Whoever goes on to write an element has it to itself.
  constexpr unsigned lookAhead = 64;
  const unsigned position = kernel.order.of(*touch.at);
  for (const Instruction *later : kernel.order.instructions().drop_front(position).take_front(lookAhead)) {
    if (later->isTerminator() || isBarrier(*later) || later->isAtomic()) break;
    const Touch *other = kernel.accesses.at(*later);
    if (other && other->writes() && other->pointer == touch.pointer && other->size >= touch.size) return false;
  }
  return any_of(regions, [&](const Region *region) {
    if (region->memory != ir::Memory::Workgroup && !kernel.accesses.isBound(*region)) return false;
    const auto [known, isNew] = owned.try_emplace(region);
    if (isNew) {
      const auto isActive = [&](const Touch *reader) { return activity.readsActive(*reader, *region); };
      const auto readers = filter_to_vector(kernel.accesses.readersOf(*region), isActive);
      if (isOwnedByOne(kernel, uniformity, *region, readers))
        known->second.emplace();
      else if (auto limits = limitsToBeOwnedByOne(kernel, uniformity, *region, readers); limits && !limits->empty())
        known->second = std::move(limits);
    }
    return !known->second || !known->second->empty();
  });
}

/// A dispatch that is no wider than the rows of an input gives each invocation elements of its own.
Value *Linearizer::conditionToOwn(const Touch &touch) {
  if (touch.regions.size() != 1 || !kernel.accesses.writersOf(*touch.regions.front()).empty()) return nullptr;
  const auto limits = owned.lookup(touch.regions.front());
  if (!limits) return nullptr;
  // The limits of all its readers count. They have one shape, so each width is at hand here.
  Value *all = nullptr;
  DenseSet<std::pair<Value *, Value *>> seen;
  for (const RowLimit &limit : *limits) {
    if (!seen.insert({limit.column, limit.width}).second) continue;
    Value *holds = limit.holdsForAll(kernel, builder);
    if (!holds) return nullptr;
    all = both(all, holds, builder);
  }
  return all;
}

Place Linearizer::seedOf(const Touch &touch, RegionList regions, const Lane &lane) {
  erase_if(regions, [&](const Region *region) {
    const Role &role = kernel.accesses.roleOf(*region);
    return !role.isOutput || role.isInput;
  });
  return kernel.isReverse && !regions.empty() ? placeOfLane(touch, regions, lane, lanes, shadows, builder) : Place();
}

} // namespace unpoint::lower::autodiff
