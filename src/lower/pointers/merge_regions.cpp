#include "lower/pointers/merge_regions.h"

#include "ir/reachable.h"
#include "lower/analysis/persistence.h"
#include "lower/pointers/local_owners.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using Group = SmallVector<const Region *, 4>;

constexpr StringLiteral distinctEndKey = "unpoint.distinct_end";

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

void joinThoseReachedTogether(Module &module, const PointsTo &pointsTo, const LocalOwners &owners,
                              bool keepsStaticsApart, IntEqClasses &classes) {
  for (const Instruction *instruction : ir::instructionsOf<Instruction>(module)) {
    const std::optional<MemoryAccess> access = accessAt(*instruction);
    if (!access) continue;
    const Group targets = pointsTo.targetsOf(*access->pointer, access->writes);
    // Locals that another invocation may point to stay apart from statics, so that their addresses can name an owner.
    std::map<std::pair<ir::Memory, bool>, Group> kinds;
    for (const Region *region : targets)
      if (!noteOn(*region->object, highWordKey) &&
          is_contained({ir::Memory::Private, ir::Memory::Constant, ir::Memory::Workgroup, ir::Memory::Statics},
                       region->memory))
        kinds[{region->memory, owners.isOwned(*region)}].push_back(region);
    for (const auto &[kind, alike] : kinds) {
      if (!isWorthMerging(alike) || (keepsStaticsApart && kind.first == ir::Memory::Statics)) continue;
      for (const Region *region : alike) classes.join(alike.front()->number, region->number);
    }
  }
}

GlobalVariable &merge(const Group &group, const LocalOwners &owners, Module &module) {
  IRBuilder<> builder(module.getContext());
  const auto undefinedBytes = [&](uint64_t count) {
    return UndefValue::get(ArrayType::get(builder.getInt8Ty(), count));
  };
  SmallVector<Constant *> contents;
  SmallVector<uint64_t> offsets;
  uint64_t end = 0;
  uint64_t gap = 0;
  Align alignment;
  for (const Region *region : group) {
    offsets.push_back(alignTo(end + gap, region->alignment));
    contents.push_back(undefinedBytes(offsets.back() - end));
    auto *global = dyn_cast<GlobalVariable>(region->object);
    contents.push_back(global && global->hasInitializer() ? global->getInitializer() : undefinedBytes(region->size));
    end = offsets.back() + region->size;
    gap = noteOn(*region->object, distinctEndKey) ? 1 : 0;
    alignment = std::max(alignment, region->alignment);
  }
  Constant *initializer = ConstantStruct::getAnon(contents, true);
  auto *merged = new GlobalVariable(module, initializer->getType(), false, GlobalValue::InternalLinkage, initializer);
  merged->setAlignment(alignment);
  ir::setMemory(*merged, group.front()->memory);
  if (owners.isOwned(*group.front())) ir::setSharing(*merged, ir::Sharing::Invocation);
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
  return *merged;
}

} // namespace

void keepEndDistinct(Value &object) { setNote(object, distinctEndKey, MDNode::get(object.getContext(), {})); }

bool mergeRegions(Module &module, Context &context) {
  // A stray pointer would land in a neighbour, and pass for one of its own.
  if (context.options.checkBounds) return false;
  const PointsTo &pointsTo = context.analyses.pointsTo(module);
  IntEqClasses classes(pointsTo.regions.all().size() + 1);
  const LocalOwners owners(module, pointsTo, context);
  // The host carries each shared static on by its name.
  joinThoseReachedTogether(module, pointsTo, owners, context.specialization.isPersistent, classes);
  const std::map<unsigned, Group> groups = groupsOf(classes, pointsTo.regions);
  if (groups.size() == pointsTo.regions.all().size()) return false;
  noteFindings(module, pointsTo, [&](const Region &region) { return classes.findLeader(region.number); });
  for (const auto &[leader, group] : groups)
    setLabel(group.size() > 1 ? merge(group, owners, module) : *group.front()->object, leader);
  return true;
}

} // namespace unpoint::lower
