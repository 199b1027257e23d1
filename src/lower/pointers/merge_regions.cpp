#include "lower/pointers/merge_regions.h"

#include "ir/reachable.h"
#include "lower/pointers/points_to.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using Group = SmallVector<const Region *, 4>;

/// A choice between two small private variables is cheaper as a branch, which leaves both in registers.
bool isWorthMerging(const Group &regions) {
  constexpr uint64_t smallBytes = 16;
  return regions.size() > 2 || any_of(regions, [](const Region *region) {
           return region->memory != ir::Memory::Private || region->size > smallBytes;
         });
}

std::map<unsigned, Group> groupsOf(const IntEqClasses &classes, const Regions &regions) {
  std::map<unsigned, Group> groups;
  for (const Region &region : regions.all()) groups[classes.findLeader(region.number)].push_back(&region);
  return groups;
}

void joinThoseReachedTogether(Module &module, const PointsTo &pointsTo, IntEqClasses &classes) {
  for (const Instruction *instruction : ir::instructionsOf<Instruction>(module)) {
    const std::optional<MemoryAccess> access = accessAt(*instruction);
    if (!access) continue;
    const Group targets = pointsTo.targetsOf(*access->pointer, access->writes);
    for (const ir::Memory memory : {ir::Memory::Private, ir::Memory::Constant, ir::Memory::Workgroup}) {
      const Group alike = filter_to_vector<4>(targets, [&](const Region *region) { return region->memory == memory; });
      if (!isWorthMerging(alike)) continue;
      for (const Region *region : alike) classes.join(alike.front()->number, region->number);
    }
  }
}

void merge(const Group &group, Module &module) {
  IRBuilder<> builder(module.getContext());
  const auto undefinedBytes = [&](uint64_t count) {
    return UndefValue::get(ArrayType::get(builder.getInt8Ty(), count));
  };
  SmallVector<Constant *> contents;
  SmallVector<uint64_t> offsets;
  uint64_t end = 0;
  Align alignment;
  for (const Region *region : group) {
    offsets.push_back(alignTo(end, region->alignment));
    contents.push_back(undefinedBytes(offsets.back() - end));
    auto *global = dyn_cast<GlobalVariable>(region->object);
    contents.push_back(global && global->hasInitializer() ? global->getInitializer() : undefinedBytes(region->size));
    end = offsets.back() + region->size;
    alignment = std::max(alignment, region->alignment);
  }
  Constant *initializer = ConstantStruct::getAnon(contents, true);
  auto *merged = new GlobalVariable(module, initializer->getType(), false, GlobalValue::InternalLinkage, initializer);
  merged->setAlignment(alignment);
  ir::setMemory(*merged, group.front()->memory);
  merged->setName(group.front()->memory == ir::Memory::Constant    ? "constants"
                  : group.front()->memory == ir::Memory::Workgroup ? "shared_memory"
                                                                   : "memory");
  for (const auto [region, offset] : zip_equal(group, offsets)) {
    Value *address = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), merged, offset);
    region->object->replaceAllUsesWith(builder.CreateAddrSpaceCast(address, region->object->getType()));
    if (auto *local = dyn_cast<AllocaInst>(region->object))
      local->eraseFromParent();
    else
      cast<GlobalVariable>(region->object)->eraseFromParent();
  }
}

} // namespace

bool mergeRegions(Module &module, Context &context) {
  // A stray pointer would land in a neighbour, and pass for one of its own.
  if (context.options.checkBounds) return false;
  const PointsTo pointsTo(module);
  IntEqClasses classes(pointsTo.regions.all().size() + 1);
  joinThoseReachedTogether(module, pointsTo, classes);
  bool changed = false;
  for (const auto &[leader, group] : groupsOf(classes, pointsTo.regions)) {
    if (group.size() < 2) continue;
    merge(group, module);
    changed = true;
  }
  return changed;
}

} // namespace unpoint::lower
