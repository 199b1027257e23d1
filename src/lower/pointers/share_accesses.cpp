#include "lower/pointers/share_accesses.h"

#include "ir/reachable.h"
#include "lower/analysis/points_to.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// A function for fewer accesses would save nothing.
constexpr size_t leastUses = 4;

/// A function of the access's operands, which makes a copy of it.
Function *outline(const Instruction &access, Module &module) {
  const SmallVector<Type *> parameters(map_range(access.operand_values(), std::mem_fn(&Value::getType)));
  Function *function = Function::Create(FunctionType::get(access.getType(), parameters, false),
                                        GlobalValue::InternalLinkage, access.getOpcodeName(), module);
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
  Instruction *copy = builder.Insert(access.clone());
  copy->setDebugLoc({});
  copy->dropUBImplyingAttrsAndUnknownMetadata(module.getContext().getMDKindID(findingKey));
  for (llvm::Argument &parameter : function->args()) copy->setOperand(parameter.getArgNo(), &parameter);
  builder.Insert(ReturnInst::Create(module.getContext(), isa<LoadInst>(copy) ? copy : nullptr));
  return function;
}

} // namespace

bool shareAccesses(Module &module, Context &context) {
  const uint64_t limit = context.maxBranches();
  std::vector<Instruction *> accesses = ir::instructionsOf<Instruction>(module);
  std::erase_if(accesses, [](const Instruction *it) {
    return !isa<LoadInst, StoreInst>(it) || it->isAtomic() || it->isVolatile() || getLoadStoreType(it)->isVectorTy();
  });
  const PointsTo &pointsTo = context.analyses.pointsTo(module);
  const auto countTargets = [&](const Instruction *access) {
    return pointsTo.targetsOf(*getLoadStorePointerOperand(access), isa<StoreInst>(access)).size();
  };
  std::erase_if(accesses, [&](const Instruction *access) { return countTargets(access) < 2; });
  if (sum_of(map_range(accesses, countTargets), uint64_t{0}) <= limit) return false;

  // Through the functions' parameters and results, every pointer will seem to be any other.
  for (const Region &region : pointsTo.regions.all()) setLabel(*region.object, region.number);
  noteFindings(module, pointsTo, [](const Region &region) { return region.number; });

  using Kind = std::tuple<unsigned, Type *, Type *, uint64_t, MDNode *>;
  MapVector<Kind, SmallVector<Instruction *>> kinds;
  for (Instruction *access : accesses) {
    const Value *pointer = getLoadStorePointerOperand(access);
    const Align needed = std::min(getLoadStoreAlignment(access), Align(4));
    setLoadStoreAlignment(access, needed);
    kinds[{access->getOpcode(), getLoadStoreType(access), pointer->getType(), needed.value(),
           access->getMetadata(findingKey)}]
        .push_back(access);
  }
  for (const auto &alike : kinds.values()) {
    if (alike.size() < leastUses) continue;
    Function *function = outline(*alike.front(), module);
    for (Instruction *access : alike) {
      access->replaceAllUsesWith(IRBuilder<>(access).CreateCall(function, to_vector(access->operand_values())));
      access->eraseFromParent();
    }
  }
  return true;
}

} // namespace unpoint::lower
