#include "lower/autodiff/accesses.h"

#include "lower/stand_ins.h"

using namespace llvm;

namespace unpoint::lower::autodiff {
namespace {

Value *storedBy(const Instruction &access) {
  if (isa<LoadInst>(access)) return nullptr;
  return access.getOperand(isa<StoreInst>(access) ? 0 : access.getNumOperands() - 1);
}

bool isNamed(const Signature &signature, const std::vector<std::string> &names, size_t index) {
  return any_of(names, [&](const std::string &name) { return findArgument(signature, name) == index; });
}

} // namespace

Accesses::Accesses(Module &module, const Order &order, Context &context, uint32_t derivative)
    : order(order), pointsTo(context.analyses.pointsTo(module)), uses(pointsTo.regions.all().size() + 1) {
  assignRoles(context, derivative);
  for (Instruction *instruction : order.instructions()) {
    if (const std::optional<MemoryAccess> access = accessAt(*instruction)) {
      const auto size = static_cast<int64_t>(module.getDataLayout().getTypeStoreSize(access->type));
      Offset offset = pointsTo.offsets.of(*access->pointer);
      if (offset.stride == 1) offset = offset.movedTo(static_cast<int64_t>(access->alignment.value()), 0);
      add({instruction, access->pointer, access->type, storedBy(*instruction), size, access->alignment, offset});
    } else if (isa<CallInst>(instruction) && instruction->mayWriteToMemory()) {
      for (Value *argument : cast<CallInst>(instruction)->args())
        if (argument->getType()->isPointerTy()) add({.at = instruction, .pointer = argument, .size = 1});
    }
  }
  for (const Touch &touch : touches) {
    for (const Region *region : touch.regions) {
      if (touch.reads()) uses[region->number].readers.push_back(&touch);
      if (touch.writes()) uses[region->number].writers.push_back(&touch);
    }
  }
}

void Accesses::add(Touch touch) {
  append_range(touch.regions, pointsTo.targetsOf(*touch.pointer, touch.writes()));
  if (touch.type) indices[touch.at] = touches.size();
  touches.push_back(std::move(touch));
}

void Accesses::assignRoles(const Context &context, uint32_t derivative) {
  std::map<ir::Resource, const Region *> bound;
  std::map<size_t, const Region *> standIns;
  for (const Region &region : regions()) {
    const auto *variable = dyn_cast<GlobalVariable>(region.object);
    if (!variable) continue;
    if (const std::optional<ir::Resource> resource = ir::resourceOf(*variable)) bound[*resource] = &region;
    if (const std::optional<uint32_t> argument = argumentOfStandIn(*variable)) standIns[*argument] = &region;
  }
  const auto regionOf = [&](size_t argument) -> const Region * {
    const auto *buffer = std::get_if<BufferPlacement>(&context.layout.placements[argument].form);
    if (!buffer) return standIns[argument];
    return buffer->owner ? bound[{ir::Resource::Kind::Argument, *buffer->owner}] : nullptr;
  };

  const Signature &signature = context.signature;
  const Derivative &asked = context.specialization.derivatives[derivative];
  for (const auto [index, argument] : enumerate(signature.arguments)) {
    const Region *region = regionOf(index);
    if (!region) continue;
    // A texture has no layout of its own.
    const bool isTexture = argument.kind() == Argument::Kind::Texture;
    if (Role &own = uses[region->number].role; !own.argument)
      own.argument = isTexture ? &signature.arguments[shadowOf(index, signature).value_or(0)] : &argument;
    const std::optional<Shadow> shadow = argument.shadow();
    if (!shadow || shadow->derivative != derivative) continue;
    const Region *original = regionOf(shadow->argument);
    if (!original) continue;
    Role &role = uses[original->number].role;
    role.shadow = cast<GlobalVariable>(region->object);
    role.isOutput |= isNamed(signature, asked.of, shadow->argument);
    role.isInput |= isNamed(signature, asked.wrt, shadow->argument);
  }
}

const Touch *Accesses::at(const Value &instruction) const {
  const auto found = indices.find(&instruction);
  return found == indices.end() ? nullptr : &touches[found->second];
}

void Accesses::findMoving(const LoopInfo &loops, function_ref<bool(const Touch &)> movesOnEachIteration) {
  for (Touch &touch : touches) {
    const Loop *loop = loops.getLoopFor(touch.at->getParent());
    const auto isWritten = [&](const Region *region) { return isBound(*region) && !writersOf(*region).empty(); };
    if (!loop || !touch.type || none_of(touch.regions, isWritten)) continue;
    // Behind a barrier, another invocation may come to the same bytes.
    touch.movesOn = !order.hasBarrierBetween(order.earliestAfter(*touch.at), order.endOf(*loop->getOutermostLoop())) &&
                    movesOnEachIteration(touch);
  }
}

bool Accesses::comesBackTo(const Touch &later, const Touch &earlier) const {
  // Through atomics, an invocation can see what another does further on.
  const bool mayRace = later.at->isAtomic() && earlier.at->isAtomic();
  const bool hasMovedOn = later.movesOn && earlier.movesOn && later.pointer == earlier.pointer &&
                          order.of(*later.at) <= order.of(*earlier.at);
  return (mayRace || (!hasMovedOn && order.mayFollow(*later.at, *earlier.at))) && later.overlaps(earlier);
}

} // namespace unpoint::lower::autodiff
