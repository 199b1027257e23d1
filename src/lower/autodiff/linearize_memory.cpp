#include "lower/autodiff/linearizer.h"
#include "lower/autodiff/ownership.h"
#include "lower/autodiff/prepare.h"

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
    if (!role.shadow || !isUsed || lanes.holdsFloats(region)) continue;
    kernel.context.diagnostics.error(
        kernel.context.entry.position,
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
  if (touch.at->isAtomic() && hasCertainLane(lanes.of(*touch.at)) && any_of(regions, isWritten))
    return refuse(atomicHasNoDerivative());

  const bool contended = kernel.isReverse && isContended(touch, regions);
  for (const Lane &lane : lanes.of(*touch.at)) {
    if (contended && lane.type->isDoubleTy())
      return refuse({"several invocations may read this double, and a GPU cannot add to its gradient atomically",
                     "make it a float, give each invocation its own, or use forward mode"});
    Step &step = add(Kind::Load);
    step.result = {touch.at, lane.bit, lane.type};
    step.place = shadows.placeOf(touch, regions, lane.bit / 8, lane.type, builder);
    step.isContended = contended;
    // Lanes that all read one element can add to it once.
    if (contended && kernel.context.features.has(Feature::Subgroups) && !touch.reaches(ir::Memory::Private) &&
        spreads.of(*touch.pointer) <= Spread::Turn)
      step.exchange = Op::SubgroupFAdd;
    step.seed = seedOf(touch, regions, lane);
  }
}

void Linearizer::visitWrite(const Touch &touch) {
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

  // If a whole group stores one value in one place, only one of them may take its adjoint.
  const bool isRepeated = kernel.isReverse && isa<StoreInst>(touch.at) && !touch.reaches(ir::Memory::Private) &&
                          spreads.of(*touch.pointer) <= Spread::Turn && !isRunByOne(kernel, *touch.at);
  for (const Lane &lane : lanes.of(*touch.at)) {
    Step &step = add(isSum(*touch.at) ? Kind::Accumulate : Kind::Store);
    step.place = shadows.placeOf(touch, regions, lane.bit / 8, lane.type, builder);
    const bool subtracts = isSum(*touch.at) && cast<AtomicRMWInst>(touch.at)->getOperation() == AtomicRMWInst::FSub;
    addTerm(step, touch.stored, lane, {.factor = subtracts ? ConstantFP::get(lane.type, -1) : nullptr});
    step.overwrites = overwrites && step.kind == Kind::Store;
    step.isContended = isRepeated && !step.terms.empty() && !step.place.exists && !lane.type->isDoubleTy();
    if (step.overwrites || step.isContended) step.seed = seedOf(touch, regions, lane);
  }
}

/// An access to part of a float is harmless only if no derivative is there.
void Linearizer::visitCut(const Touch &touch, const RegionList &regions) {
  if (lanes.reachesOnlyFloats(touch) && !isRemainderOfCopy(*touch.at)) return refuseBits();
  if (kernel.isReverse && !touch.writes()) return;
  add(Kind::ExpectZero).place = shadows.placeOf(touch, regions, 0, builder.getIntNTy(8 * touch.size), builder);
}

void Linearizer::checkUntypedCopy(const Touch &touch) {
  const Touch *source = kernel.accesses.at(*touch.stored);
  if (!source || touch.type->isPointerTy()) return;
  const auto isUntyped = [&](const Touch &access, bool Role::*named) {
    if (access.regions.size() != 1) return false;
    const Role &role = kernel.accesses.roleOf(*access.regions.front());
    return role.*named && role.argument->fields.empty();
  };
  if (lanes.of(*touch.at).empty() && isUntyped(*source, &Role::isInput) && isUntyped(touch, &Role::isOutput))
    refuse({"cannot tell whether this copies floats", "declare the type of the buffer's elements"});
}

bool Linearizer::writesShadow(const Touch &touch, const Region &region) {
  const Role &role = kernel.accesses.roleOf(region);
  if (role.isOutput) return true;
  if (!activity.isReadBack(touch, region)) return false;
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
             kernel.isLast && kernel.context.options.derivatives.size() > 1 ? "the last " : "", "--of")};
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
                  isPotentiallyReachable(other->at, touch.at, nullptr, &kernel.dominators, &kernel.loops);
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
      known->second =
          isOwnedByOne(kernel, spreads, *region, filter_to_vector(kernel.accesses.readersOf(*region), isActive));
    }
    return !known->second;
  });
}

Place Linearizer::seedOf(const Touch &touch, RegionList regions, const Lane &lane) {
  erase_if(regions, [&](const Region *region) {
    const Role &role = kernel.accesses.roleOf(*region);
    return !role.isOutput || role.isInput;
  });
  return kernel.isReverse && !regions.empty() ? shadows.placeOf(touch, regions, lane.bit / 8, lane.type, builder)
                                              : Place();
}

} // namespace unpoint::lower::autodiff
