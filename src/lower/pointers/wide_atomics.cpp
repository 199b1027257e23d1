#include "lower/pointers/wide_atomics.h"

#include "core/stages.h"
#include "ir/markers.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/analysis/points_to.h"
#include "lower/pointers/atomics.h"
#include "lower/pointers/locks.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr uint64_t wideBytes = 8;

SyncScope::ID scopeOfHalves(LLVMContext &llvm) { return llvm.getOrInsertSyncScopeID("unpoint.halves"); }

uint64_t sizeOf(const Instruction &access) { return access.getDataLayout().getTypeStoreSize(accessAt(access)->type); }

/// Wide atomics that may touch the same memory.
struct Family {
  SmallVector<Instruction *> atomics;
  bool reachesWorkgroup = false;
  bool reachesBuffers = false;
};

SmallVector<Family, 0> findFamilies(Module &module, Context &context) {
  std::vector<Instruction *> wide = ir::instructionsOf<Instruction>(module);
  std::erase_if(wide, [](const Instruction *it) {
    return !it->isAtomic() || isa<FenceInst>(it) || sizeOf(*it) < wideBytes || accessAt(*it)->alignment < sizeOf(*it);
  });
  if (wide.empty()) return {};
  const PointsTo &pointsTo = context.analyses.pointsTo(module);
  const auto sharedRegionsOf = [&](const Instruction *atomic) {
    SmallVector<const Region *, 4> regions = pointsTo.regionsOf(*accessAt(*atomic)->pointer);
    erase_if(regions, [](const Region *region) { return !ir::isShared(region->memory); });
    return regions;
  };
  IntEqClasses classes(pointsTo.regions.all().size() + 1);
  for (const Instruction *atomic : wide)
    for (const auto regions = sharedRegionsOf(atomic); const Region *region : regions)
      classes.join(region->number, regions.front()->number);
  MapVector<unsigned, Family> families;
  for (Instruction *atomic : wide) {
    const auto regions = sharedRegionsOf(atomic);
    if (regions.empty()) continue;
    Family &family = families[classes.findLeader(regions.front()->number)];
    family.atomics.push_back(atomic);
    for (const Region *region : regions)
      (region->memory == ir::Memory::Workgroup ? family.reachesWorkgroup : family.reachesBuffers) = true;
  }
  return to_vector<0>(make_second_range(families));
}

/// Without optimization, a result that nobody wants still passes through phis and returns.
bool isUnused(const Value &result) {
  SmallSetVector<const Value *, 8> carriers;
  carriers.insert(&result);
  for (size_t next = 0; next < carriers.size(); ++next) {
    for (const User *user : carriers[next]->users()) {
      if (const auto *exit = dyn_cast<ReturnInst>(user))
        carriers.insert_range(exit->getFunction()->users());
      else if (isa<PHINode>(user))
        carriers.insert(user);
      else
        return false;
    }
  }
  return true;
}

/// The operation, if the atomic is an update that gives the same when its words are updated apart.
std::optional<AtomicRMWInst::BinOp> separableOperation(const Instruction *atomic) {
  using enum AtomicRMWInst::BinOp;
  const auto *update = dyn_cast<AtomicRMWInst>(atomic);
  if (!update || !isUnused(*update) || !update->getType()->isIntegerTy(8 * wideBytes) ||
      !is_contained({Add, Sub, And, Or, Xor}, update->getOperation()))
    return std::nullopt;
  return update->getOperation() == Sub ? Add : update->getOperation();
}

/// Has an atomic on a pointer work on its bits.
void exchangeBits(Instruction &atomic) {
  Type *pointer = accessAt(atomic)->type;
  if (!pointer->isPointerTy()) return;
  IRBuilder<> builder(&atomic);
  Instruction *copy = atomic.clone();
  for (Use &operand : copy->operands())
    if (operand.getOperandNo() != (isa<StoreInst>(copy) ? 1 : 0))
      operand = builder.CreatePtrToInt(operand, builder.getInt64Ty());
  if (isa<LoadInst, AtomicRMWInst>(copy)) copy->mutateType(builder.getInt64Ty());
  if (isa<AtomicCmpXchgInst>(copy)) copy->mutateType(StructType::get(builder.getInt64Ty(), builder.getInt1Ty()));
  builder.Insert(copy);
  if (isa<AtomicCmpXchgInst>(copy))
    atomic.replaceAllUsesWith(outcomeOfSwap(builder,
                                            builder.CreateIntToPtr(builder.CreateExtractValue(copy, 0), pointer),
                                            builder.CreateExtractValue(copy, 1)));
  else if (!isa<StoreInst>(copy))
    atomic.replaceAllUsesWith(builder.CreateIntToPtr(copy, pointer));
  atomic.eraseFromParent();
}

std::optional<std::string> objectionToLocks(const Family &family, const Context &context) {
  if (!abilitiesOf(context.signature.stage).hasWorkgroups) return "only a kernel can wait for one";
  if (context.hasReverseMode()) return "reverse mode cannot wait for one";
  if (!context.target.hasFences && family.reachesBuffers)
    return concat("the ", context.target.name, " target has no fence to order a buffer by");
  return std::nullopt;
}

void refuse(Instruction &atomic, std::string_view objection, const Family &family, const Context &context) {
  const bool featuresHelp = context.target.expressibleFeatures.has(Feature::Atomics64) && !family.reachesWorkgroup &&
                            sizeOf(atomic) == wideBytes;
  ir::replaceWithUnsupported(atomic, {concat("this ", 8 * sizeOf(atomic), "-bit atomic needs a lock, and ", objection),
                                      concat(featuresHelp ? "give --features int64,atomics64, or " : "",
                                             "use 32 bits, or only add to an integer and leave the result unused")});
}

} // namespace

bool goesByHalves(const Instruction &atomic) {
  return getAtomicSyncScopeID(&atomic) == scopeOfHalves(atomic.getContext());
}

bool chooseWideAtomics(Module &module, Context &context) {
  const SmallVector<Family, 0> families = findFamilies(module, context);
  Locks locks(module, context);
  for (const Family &family : families) {
    const auto isNarrowEnough = [](const Instruction *atomic) { return sizeOf(*atomic) == wideBytes; };
    const auto operations = map_range(family.atomics, separableOperation);
    if (all_of(family.atomics, IsaPred<LoadInst>)) {
      for (Instruction *load : family.atomics) cast<LoadInst>(load)->setAtomic(AtomicOrdering::NotAtomic);
    } else if (hasWideAtomics(context.target) && !family.reachesWorkgroup && all_of(family.atomics, isNarrowEnough)) {
      for (Instruction *atomic : family.atomics) exchangeBits(*atomic);
    } else if (*operations.begin() && all_equal(operations)) {
      for (Instruction *atomic : family.atomics) {
        atomic->replaceAllUsesWith(Constant::getNullValue(atomic->getType()));
        setAtomicSyncScopeID(atomic, scopeOfHalves(module.getContext()));
      }
    } else if (const std::optional<std::string> objection = objectionToLocks(family, context)) {
      for (Instruction *atomic : family.atomics) refuse(*atomic, *objection, family, context);
    } else {
      for (Instruction *atomic : family.atomics) locks.guard(*atomic, !family.reachesBuffers);
    }
  }
  return !families.empty();
}

} // namespace unpoint::lower
