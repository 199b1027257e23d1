#include "lower/pointers/local_owners.h"

#include "ir/operations.h"
#include "ir/reachable.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

/// Without a barrier, a subgroup operation or an atomic, whatever passed from one invocation to another would be a
/// race.
bool communicates(const Instruction *instruction) {
  const std::optional<MemoryAccess> access = accessAt(*instruction);
  return access ? instruction->isAtomic() : ir::waitsForOthers(*instruction);
}

} // namespace

LocalOwners::LocalOwners(Module &module, const PointsTo &pointsTo, const Context &context)
    : pointsTo(pointsTo), entry(context.entry), ownedFlag(NextPowerOf2(pointsTo.regions.all().size())) {
  const std::vector<Instruction *> instructions = ir::instructionsOf<Instruction>(module);
  if (entry.stage != Stage::Compute || none_of(instructions, communicates)) return;
  for (const Instruction *instruction : instructions) {
    const std::optional<MemoryAccess> access = accessAt(*instruction);
    if (!access || !pointsTo.mayComeFromOthers(*access->pointer)) continue;
    for (const Region *region : pointsTo.targetsOf(*access->pointer, access->writes))
      if (region->holdsLocals()) owned.insert(region);
  }
}

bool LocalOwners::mayBeAnothers(const Value &pointer) const {
  return !owned.empty() && pointsTo.mayComeFromOthers(pointer) &&
         any_of(pointsTo.regionsOf(pointer), [&](const Region *region) { return isOwned(*region); });
}

Value *LocalOwners::ownerBits(IRBuilderBase &builder) const {
  Value *bits = builder.getInt32(0);
  uint32_t scale = 2 * ownedFlag;
  for (const auto [axis, size] : enumerate(entry.workgroupSize)) {
    if (size == 1) continue;
    Value *id = ir::callOperation(builder, Op::LocalId, builder.getInt32Ty(), {builder.getInt32(axis)});
    bits = builder.CreateAdd(bits, builder.CreateMul(id, builder.getInt32(scale)));
    scale *= size;
  }
  return bits;
}

Value *LocalOwners::highWordOf(const Region &region, IRBuilderBase &builder) const {
  Value *number = builder.getInt32(caseOf(region));
  return isOwned(region) ? builder.CreateOr(ownerBits(builder), number) : number;
}

Value *LocalOwners::selectorOf(Value *highWord, IRBuilderBase &builder) const {
  Value *hasOwner = builder.CreateIsNotNull(builder.CreateAnd(highWord, ownedFlag));
  return builder.CreateSelect(hasOwner, builder.CreateXor(highWord, ownerBits(builder)), highWord);
}

} // namespace unpoint::lower
