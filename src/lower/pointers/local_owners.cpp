#include "lower/pointers/local_owners.h"

#include "core/stages.h"
#include "ir/heap.h"
#include "ir/locals.h"
#include "ir/markers.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "ir/reconvergence.h"
#include "lower/analysis/large_buffers.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// Without a barrier, a subgroup operation or an atomic, whatever passed from one invocation to another would be a
/// race.
bool communicates(const Instruction *instruction) {
  const std::optional<MemoryAccess> access = accessAt(*instruction);
  return access ? instruction->isAtomic() : ir::waitsForOthers(*instruction);
}

/// An `alloca`, a variable that stands for some and so has no initial value, or one that the source gives each its own.
bool isOfOneInvocation(const Region &region) {
  const auto *variable = dyn_cast<GlobalVariable>(region.object);
  if (region.memory != ir::Memory::Private || region.highWord != region.number) return false;
  return !variable || ir::sharingOf(*variable) == ir::Sharing::Invocation ||
         (variable->hasInitializer() && isa<UndefValue>(variable->getInitializer()));
}

/// Whether it makes a number in which an operand's region may show. A distance or an alignment does not.
bool showsHighWord(const Instruction &instruction, const PointsTo &pointsTo) {
  if (!isa<BinaryOperator>(instruction)) return false;
  const Value *second = instruction.getOperand(1);
  if (instruction.getOpcode() == Instruction::Sub) return pointsTo.addressesIn(*second).empty();
  const auto *mask = dyn_cast<ConstantInt>(second);
  return instruction.getOpcode() != Instruction::And || !mask || !mask->getValue().isIntN(32);
}

} // namespace

LocalOwners::LocalOwners(Module &module, const PointsTo &pointsTo, const Context &context)
    : pointsTo(pointsTo), signature(context.signature), ownedFlag(NextPowerOf2(pointsTo.regions.all().size())),
      reserved(context.specialization.isPersistent || hasLargeBuffers(module) ? endOfBufferRegions - firstStaticRegion
                                                                              : 0) {
  std::vector<Instruction *> instructions = ir::instructionsOf<Instruction>(module);
  std::erase_if(instructions, [](const Instruction *it) { return ir::isOfAllocator(*it); });
  if (!abilitiesOf(signature.stage).hasWorkgroups || none_of(instructions, communicates)) return;
  // Only by these can two workgroups hear of each other.
  namesGroup = any_of(instructions,
                      [](const Instruction *it) { return ir::operationCalledBy(*it) == Op::Fence || it->isAtomic(); });
  SmallPtrSet<const Value *, 8> inInitializers; // such an address is the same for all
  for (const GlobalVariable &variable : module.globals())
    if (variable.hasInitializer())
      ir::forEachGlobalIn(*variable.getInitializer(), [&](const GlobalValue &named) { inInitializers.insert(&named); });
  const auto own = [&](const auto &regions) {
    for (const Region *region : regions)
      if (isOfOneInvocation(*region) && !inInitializers.contains(region->object)) owned.insert(region);
  };
  for (const Instruction *instruction : instructions) {
    if (const std::optional<MemoryAccess> access = accessAt(*instruction)) {
      if (pointsTo.mayComeFromOthers(*access->pointer)) own(pointsTo.targetsOf(*access->pointer, access->writes));
    } else if (isa<ICmpInst>(instruction)) {
      // Programs tell threads apart by such addresses. One that was put together from its words is only a number.
      if (any_of(instruction->operand_values(), [&](const Value *it) { return pointsTo.mayComeFromOthers(*it); }))
        for (const Value *operand : instruction->operand_values())
          own(operand->getType()->isPointerTy() ? pointsTo.regionsOf(*operand) : pointsTo.addressesIn(*operand));
    } else if (isa<PtrToIntInst, BinaryOperator, TruncInst>(instruction)) {
      const bool showsRegion = showsHighWord(*instruction, pointsTo);
      for (const Value *operand : instruction->operand_values())
        if (showsRegion || pointsTo.mayComeFromOthers(*operand)) own(pointsTo.addressesIn(*operand));
    }
  }
  own(pointsTo.storedRegions());
}

bool LocalOwners::mayBeAnothers(const Value &pointer) const {
  return !owned.empty() && pointsTo.mayComeFromOthers(pointer) &&
         any_of(pointsTo.regionsOf(pointer), [&](const Region *region) { return isOwned(*region); });
}

Value *LocalOwners::ownerBits(IRBuilderBase &builder) const {
  Value *bits = builder.getInt32(0);
  uint32_t scale = 2 * ownedFlag;
  for (const auto [axis, size] : enumerate(signature.workgroupSize)) {
    if (size == 1) continue;
    Value *id = ir::callOperation(builder, Op::LocalId, builder.getInt32Ty(), {builder.getInt32(axis)});
    bits = builder.CreateAdd(bits, builder.CreateMul(id, builder.getInt32(scale)));
    scale *= size;
  }
  if (!namesGroup) return bits;
  for (const auto [axis, count] : enumerate(distinctGroups())) {
    Value *id = ir::callOperation(builder, Op::GroupId, builder.getInt32Ty(), {builder.getInt32(axis)});
    bits = builder.CreateAdd(bits, builder.CreateMul(id, builder.getInt32(scale)));
    scale *= count;
  }
  return reserved ? builder.CreateAnd(bits, INT32_MAX) : bits;
}

Size3 LocalOwners::distinctGroups() const {
  const auto [x, y, z] = signature.workgroupSize;
  const uint64_t groups = std::max<uint64_t>((1ULL << (reserved ? 30 : 31)) / ownedFlag / x / y / z, 1);
  const uint32_t alongY = 1U << (Log2_64(groups) / 4);
  const uint32_t alongZ = 1U << (Log2_64(groups) / 8);
  return {static_cast<uint32_t>(groups / alongY / alongZ), alongY, alongZ};
}

void LocalOwners::trapInIndistinctGroups(Module &module) const {
  if (owned.empty() || !namesGroup || !module.getFunction(ir::yieldMarker)) return;
  Function &function = ir::entryOf(module);
  ir::gatherFixedAllocas(function);
  Instruction *start = &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  IRBuilder<> builder(start);
  const Size3 most = distinctGroups();
  Value *isBeyond = builder.getFalse();
  for (const auto [axis, count] : enumerate(most)) {
    Value *id = ir::callOperation(builder, Op::GroupId, builder.getInt32Ty(), {builder.getInt32(axis)});
    isBeyond = builder.CreateOr(builder.CreateICmpUGE(id, builder.getInt32(count)), isBeyond);
  }
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(isBeyond, start, true));
  if (DISubprogram *scope = function.getSubprogram())
    builder.SetCurrentDebugLocation(DILocation::get(module.getContext(), scope->getLine(), 0, scope));
  ir::markTrap(builder, concat("a kernel that waits, and may share the address of a local, can have ", most[0], ',',
                               most[1], ',', most[2], " workgroups"));
}

Value *LocalOwners::movedBy(Value *word, uint32_t distance, IRBuilderBase &builder) const {
  if (!reserved) return word;
  return builder.CreateSelect(builder.CreateICmpULT(word, builder.getInt32(firstStaticRegion)), word,
                              builder.CreateAdd(word, builder.getInt32(distance)));
}

uint32_t LocalOwners::caseOf(const Region &region) const {
  if (!isOwned(region)) return region.highWord;
  const uint32_t word = region.number | ownedFlag;
  return word < firstStaticRegion ? word : word + reserved;
}

Value *LocalOwners::highWordOf(const Region &region, IRBuilderBase &builder) const {
  if (!isOwned(region)) return builder.getInt32(region.highWord);
  return movedBy(builder.CreateOr(ownerBits(builder), region.number | ownedFlag), reserved, builder);
}

Value *LocalOwners::selectorOf(Value *highWord, IRBuilderBase &builder) const {
  Value *word = movedBy(highWord, -reserved, builder);
  Value *hasOwner = builder.CreateIsNotNull(builder.CreateAnd(word, ownedFlag));
  if (reserved) {
    Value *beyondFirst = builder.CreateSub(highWord, builder.getInt32(firstStaticRegion));
    hasOwner = builder.CreateAnd(hasOwner, builder.CreateICmpUGE(beyondFirst, builder.getInt32(reserved)));
  }
  return builder.CreateSelect(hasOwner, movedBy(builder.CreateXor(word, ownerBits(builder)), reserved, builder),
                              highWord);
}

} // namespace unpoint::lower
