#include "lower/pointers/region_checks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

enum class Doubt : uint8_t { None, MayBeNull, MayBeAnything };

Doubt doubtAbout(const MemoryAccess &access, const PointsTo &pointsTo, const LocalOwners &owners) {
  const Value &pointer = *access.pointer;
  if (pointsTo.offsets.of(pointer).isInRegionOrNull) return Doubt::None;
  if (pointsTo.mayBeForged(pointer) || owners.mayBeAnothers(pointer)) return Doubt::MayBeAnything;
  if (pointsTo.isAlwaysAddress(pointer)) return Doubt::None;
  return pointsTo.targetsOf(pointer, access.writes).size() > 1 ? Doubt::MayBeNull : Doubt::None;
}

void addChecked(Function &function, const PointsTo &pointsTo, const LocalOwners &owners,
                DenseSet<const Instruction *> &checked) {
  constexpr size_t maxRemembered = 8;
  std::optional<DominatorTree> dominators;
  DenseMap<const Value *, SmallVector<const Instruction *, 2>> checksOf;
  for (const BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    for (const Instruction &instruction : *block) {
      const std::optional<MemoryAccess> access = accessAt(instruction);
      const Doubt doubt = access ? doubtAbout(*access, pointsTo, owners) : Doubt::None;
      if (doubt == Doubt::None) continue;
      if (!dominators) dominators.emplace(function);
      const Value *base = access->pointer->stripInBoundsOffsets();
      if (doubt == Doubt::MayBeNull &&
          isKnownNonZero(base, SimplifyQuery(function.getDataLayout(), &*dominators, nullptr, &instruction)))
        continue;
      // What passed for a read may yet be constant.
      const auto covers = [&](const Instruction *earlier) {
        return (accessAt(*earlier)->writes || !access->writes) && dominators->dominates(earlier, &instruction);
      };
      auto &earlier = checksOf[base];
      if (any_of(earlier, covers)) continue;
      if (earlier.size() == maxRemembered) earlier.pop_back();
      earlier.push_back(&instruction);
      checked.insert(&instruction);
    }
  }
}

} // namespace

DenseSet<const Instruction *> findCheckedAccesses(Module &module, const PointsTo &pointsTo, const LocalOwners &owners) {
  DenseSet<const Instruction *> checked;
  for (Function &function : module)
    if (!function.isDeclaration()) addChecked(function, pointsTo, owners, checked);
  return checked;
}

} // namespace unpoint::lower
