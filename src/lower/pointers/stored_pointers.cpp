#include "lower/pointers/stored_pointers.h"

#include "core/text.h"
#include "ir/reachable.h"

#include <llvm/IR/Instructions.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

bool isOwn(const Region &region) {
  return isa<GlobalValue>(region.object) &&
         is_contained({ir::Memory::Constant, ir::Memory::Statics, ir::Memory::Private}, region.memory);
}

/// Null unless the region is a buffer argument.
BufferPlacement *placementOf(const Region &region, Layout &layout) {
  const std::optional<ir::Resource> resource =
      region.memory == ir::Memory::Buffer ? ir::resourceOf(cast<GlobalVariable>(*region.object)) : std::nullopt;
  return resource && resource->kind == ir::Resource::Kind::Argument ? &layout.placements[resource->index].buffer()
                                                                    : nullptr;
}

/// Null unless the region outlasts the launch.
PointerUse *useOf(const Region &region, Layout &layout) {
  if (region.memory == ir::Memory::Statics) return &layout.pointersInStatics;
  BufferPlacement *buffer = placementOf(region, layout);
  return buffer ? &buffer->pointers : nullptr;
}

void noteStored(ArrayRef<const Region *> addresses, PointerUse &use) {
  for (const Region *region : addresses) {
    use.storesOwn |= isOwn(*region);
    if (region->memory == ir::Memory::Buffer && !is_contained(use.storedRegions, region->number))
      use.storedRegions.push_back(region->number);
  }
}

void findUses(Module &module, const PointsTo &pointsTo, Layout &layout) {
  const std::vector<Instruction *> instructions = ir::instructionsOf<Instruction>(module);
  // Such a pointer may have been put together from whatever was read.
  const bool followsForeign = any_of(instructions, [&](const Instruction *instruction) {
    const std::optional<MemoryAccess> access = accessAt(*instruction);
    return access && pointsTo.mayComeFromOthers(*access->pointer);
  });
  for (const Instruction *instruction : instructions) {
    const std::optional<MemoryAccess> access = accessAt(*instruction);
    if (!access) continue;
    for (const Region *target : pointsTo.targetsOf(*access->pointer, access->writes)) {
      PointerUse *use = useOf(*target, layout);
      if (!use) continue;
      const bool isStore = isa<StoreInst>(instruction);
      use->loads |= !isStore && (followsForeign || access->type->isPtrOrPtrVectorTy());
      if (access->writes)
        noteStored(pointsTo.addressesIn(*instruction->getOperand(isStore ? 0 : instruction->getNumOperands() - 1)),
                   *use);
    }
  }

  std::string own;
  for (const Region &region : pointsTo.regions.all()) {
    if (isOwn(region)) own += concat(region.number, ' ', region.size, ' ', region.object->getName().str(), '\n');
    if (region.memory == ir::Memory::Statics &&
        cast<GlobalVariable>(region.object)->getInitializer()->needsRelocation())
      layout.pointersInStatics.storesOwn = true;
  }
  layout.ownAddresses = xxh3_64bits(own);
}

} // namespace

void publishRegions(Module &module, const PointsTo &pointsTo, bool withUses, Layout &layout) {
  for (const Region &region : pointsTo.regions.buffers())
    if (BufferPlacement *buffer = placementOf(region, layout)) buffer->region = region.number;
  if (withUses) findUses(module, pointsTo, layout);
  for (Placement &alias : layout.placements)
    if (auto *buffer = std::get_if<BufferPlacement>(&alias.form); buffer && buffer->owner)
      *buffer = layout.placements[*buffer->owner].buffer();
}

} // namespace unpoint::lower
