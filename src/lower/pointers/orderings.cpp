// Relaxing is sound if no cycle of the kind that orderings.h describes can form. `Judge` rules one out in two ways.
//
// No atomic is telling. Only what an atomic reads can show an invocation that another has passed a release. Where all
// the atomics of a region are updates that commute and whose results are unused, or store one constant, every order of
// them looks alike, so nothing can wait for one. Accesses that are not ordered by barriers then race, either way.
//
// Or nothing conflicts. A cycle has an edge from an access after one invocation's acquire to one before another's
// release, in one region, and the two must not commute. So each region's accesses on either side are given a `Role`,
// and there is no such edge if one side is empty, or if both have the same role:
// - Reads commute, and so do the updates above.
// - Accesses of the one word that carries all the orderings are in order by coherence, which relaxed atomics keep.
// - Elements that are indexed by a ticket belong to different invocations, since a counter gives no number twice.
//
// Within a workgroup, accesses with a barrier between them are in order already, so each of its `Phases` is judged
// alone. Between workgroups a barrier only extends a chain: all that may precede one counts as before a release, and
// all that may follow one as after an acquire. Writes of textures are not followed, and count as a conflict.
#include "lower/pointers/orderings.h"

#include "ir/operations.h"
#include "ir/program_order.h"
#include "ir/reachable.h"
#include "lower/analysis/points_to.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// Accesses of one region with equal roles cannot show their order to each other.
struct Role {
  enum class Kind : uint8_t {
    Other,      ///< it conflicts even with its like
    Read,       ///< a plain one
    Commutes,   ///< an update whose result is unused, by the operation `detail`, or a store of the constant `key`
    OnlyWord,   ///< of the one word that all of an invocation's orderings are on, which coherence keeps in order
    OwnElement, ///< `key` is an index that no two invocations have, and `detail` the bytes of an element
  };
  Kind kind = Kind::Other;
  const Value *key = nullptr;
  int64_t detail = 0;

  bool operator==(const Role &) const = default;
};

/// All the accesses of a region that lie on one side of the orderings. None if there are none.
using Side = std::optional<Role>;

void join(Side &side, const Role &role) { side = !side || side == role ? role : Role(); }

std::optional<Role> asCommuting(const Instruction &instruction) {
  if (isa<StoreInst>(instruction) && isa<Constant>(instruction.getOperand(0)) && instruction.isAtomic())
    return Role{Role::Kind::Commutes, instruction.getOperand(0)};
  const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  if (!update || !update->use_empty()) return std::nullopt;
  const auto by = [](AtomicRMWInst::BinOp operation) { return Role{Role::Kind::Commutes, nullptr, operation}; };
  switch (const AtomicRMWInst::BinOp operation = update->getOperation()) {
  case AtomicRMWInst::Sub: return by(AtomicRMWInst::Add);
  case AtomicRMWInst::FSub: return by(AtomicRMWInst::FAdd);
  case AtomicRMWInst::Add:
  case AtomicRMWInst::FAdd:
  case AtomicRMWInst::And:
  case AtomicRMWInst::Or:
  case AtomicRMWInst::Xor:
  case AtomicRMWInst::Min:
  case AtomicRMWInst::Max:
  case AtomicRMWInst::UMin:
  case AtomicRMWInst::UMax: return by(operation);
  default: return std::nullopt;
  }
}

/// How many barriers an invocation has passed at each access, where that is one number for all.
class Phases {
public:
  Phases(Module &module, ArrayRef<Instruction *> accesses) {
    constexpr size_t mostSearches = 16;
    std::vector<Instruction *> barriers = ir::instructionsOf<Instruction>(module);
    std::erase_if(barriers, [](const Instruction *it) { return ir::operationCalledBy(*it) != Op::Barrier; });
    last = barriers.size();
    areKnown = barriers.size() <= mostSearches && all_of(barriers, [&](Instruction *barrier) {
                 const ir::InstructionSet passed = ir::mayRunAfter({barrier});
                 const ir::InstructionSet unpassed = ir::mayRunAfter({&ir::entryOf(module).front().front()}, barrier);
                 for (const Instruction *access : accesses) counts[access] += passed.contains(access);
                 return !passed.contains(barrier) && none_of(accesses, [&](const Instruction *access) {
                   return passed.contains(access) && unpassed.contains(access);
                 });
               });
  }

  /// Equal for two accesses that the invocations of a workgroup may make with no barrier between them.
  size_t of(const Instruction &access) const { return areKnown ? counts.lookup(&access) : 0; }
  /// An invocation that has returned counts as arriving at the others' barriers.
  bool mayPrecedeBarrier(const Instruction &access) const { return !areKnown || of(access) < last; }
  bool mayFollowBarrier(const Instruction &access) const { return !areKnown || of(access) > 0; }

private:
  DenseMap<const Instruction *, size_t> counts;
  size_t last;
  bool areKnown;
};

class Judge {
public:
  Judge(Module &module, const PointsTo &pointsTo, ArrayRef<Instruction *> ordered)
      : module(module), pointsTo(pointsTo) {
    for (Instruction *instruction : ir::instructionsOf<Instruction>(module)) {
      const std::optional<MemoryAccess> access = accessAt(*instruction);
      writesTextures |= ir::operationCalledBy(*instruction) == Op::TextureWrite;
      if (!access) continue;
      for (const Region *region : pointsTo.targetsOf(*access->pointer, access->writes)) {
        if (!ir::isShared(region->memory)) continue;
        accesses.emplace_back(instruction, region);
        if (access->writes) writers[region].push_back(instruction);
      }
    }
    // What nobody writes cannot show any order.
    erase_if(accesses, [&](const auto &access) { return !writers.contains(access.second); });
    findOnlyWord(ordered, ir::entryOf(module));
    for (const auto &[instruction, region] : accesses)
      if (accessAt(*instruction)->isAtomic) join(atomicRoles[region], asCommuting(*instruction).value_or(Role()));
  }

  /// The atomics whose order among invocations leaves a trace. That of a sum of floats does not count, since nothing
  /// can make one invocation wait for it.
  std::vector<Instruction *> tellingAtomics(bool includesWorkgroupMemory) const {
    std::vector<Instruction *> telling;
    for (const auto &[instruction, region] : accesses)
      if (accessAt(*instruction)->isAtomic && atomicRoles.lookup(region) == Role() &&
          (includesWorkgroupMemory || region->memory != ir::Memory::Workgroup))
        telling.push_back(instruction);
    return telling;
  }

  /// Within a workgroup, what lies beyond a barrier is in order anyway. Between workgroups, a barrier passes it on.
  bool mayConflict(const ir::InstructionSet &beforeRelease, const ir::InstructionSet &afterAcquire,
                   bool staysInWorkgroup) const {
    const SetVector<Instruction *> instructions(from_range, make_first_range(accesses));
    const Phases phases(module, instructions.getArrayRef());
    using Place = std::pair<const Region *, size_t>;
    const auto isLocal = [&](const Region *region) {
      return staysInWorkgroup || region->memory == ir::Memory::Workgroup;
    };
    const auto placeOf = [&](const Instruction *access, const Region *region) {
      return Place(region, isLocal(region) ? phases.of(*access) : 0);
    };
    DenseSet<Place> written;
    DenseMap<Place, Side> atomics;
    for (const auto &[instruction, region] : accesses) {
      const MemoryAccess access = *accessAt(*instruction);
      if (access.writes) written.insert(placeOf(instruction, region));
      if (access.isAtomic) join(atomics[placeOf(instruction, region)], asCommuting(*instruction).value_or(Role()));
    }
    DenseMap<Place, std::pair<Side, Side>> sides;
    for (const auto &[instruction, region] : accesses) {
      if (!written.contains(placeOf(instruction, region))) continue;
      const Role role = roleOf(*instruction, atomics.lookup(placeOf(instruction, region)));
      auto &[earlier, later] = sides[placeOf(instruction, region)];
      if (beforeRelease.contains(instruction) || (!isLocal(region) && phases.mayPrecedeBarrier(*instruction)))
        join(earlier, role);
      if (afterAcquire.contains(instruction) || (!isLocal(region) && phases.mayFollowBarrier(*instruction)))
        join(later, role);
    }
    return writesTextures || any_of(make_second_range(sides), [](const std::pair<Side, Side> &both) {
             return both.first && both.second && (both.first != both.second || both.first == Role());
           });
  }

  bool touchesSharedMemory(const Instruction &instruction) const {
    const std::optional<MemoryAccess> access = accessAt(instruction);
    if (!access)
      return isa<CallInst>(instruction) && instruction.mayReadOrWriteMemory() && !isa<IntrinsicInst>(instruction);
    return any_of(pointsTo.regionsOf(*access->pointer),
                  [](const Region *region) { return ir::isShared(region->memory); });
  }

private:
  void findOnlyWord(ArrayRef<Instruction *> ordered, const Function &entry) {
    const auto addressOf = [](const Instruction *it) { return isa<FenceInst>(it) ? nullptr : accessAt(*it)->pointer; };
    if (!all_equal(map_range(ordered, addressOf))) return;
    Value *address = addressOf(ordered.front());
    auto *computed = dyn_cast_or_null<Instruction>(address);
    const auto isBarrier = [](const Instruction *it) {
      return is_contained({Op::Barrier, Op::SubgroupBarrier}, ir::operationCalledBy(*it));
    };
    // A barrier would pass the order on to invocations whose word is another.
    const bool isFixed =
        isa_and_present<Constant>(address) ||
        (computed && computed->getFunction() == &entry && !ir::mayRunAfter({computed}).contains(computed) &&
         none_of(ir::instructionsOf<Instruction>(module), isBarrier));
    if (isFixed) onlyWord = address;
  }

  /// Whether it is what the only update of a counter gave, which never gives a number twice.
  bool isTicket(const Value &index) const {
    const auto *update = dyn_cast<AtomicRMWInst>(&index);
    if (!update || update->getOperation() != AtomicRMWInst::Add || !isa<Constant>(update->getPointerOperand()))
      return false;
    const SmallVector<const Region *, 4> counters = pointsTo.regionsOf(*update->getPointerOperand());
    return match(update->getValOperand(), PatternMatch::m_StrictlyPositive()) && update->getType()->isIntegerTy(32) &&
           counters.size() == 1 && counters.front()->memory != ir::Memory::Workgroup &&
           writers.lookup(counters.front()).size() == 1;
  }

  /// `atomics` is the joint role of all the atomics that may touch the same memory meanwhile.
  Role roleOf(const Instruction &instruction, const Side &atomics) const {
    const MemoryAccess access = *accessAt(instruction);
    if (access.pointer == onlyWord) return {Role::Kind::OnlyWord};
    // Updates commute only for the final value, which a third invocation need not wait for, and sums of floats round.
    if (access.isAtomic && atomics && atomics != Role() && !access.type->isFPOrFPVectorTy()) return *atomics;
    if (const std::optional<Role> own = asOwnElement(access, instruction.getDataLayout())) return *own;
    // Two atomic reads can disagree on a third invocation's write.
    return {access.writes || access.isAtomic ? Role::Kind::Other : Role::Kind::Read};
  }

  std::optional<Role> asOwnElement(const MemoryAccess &access, const DataLayout &layout) const {
    APInt field(layout.getIndexTypeSizeInBits(access.pointer->getType()), 0);
    const auto *element =
        dyn_cast<GEPOperator>(access.pointer->stripAndAccumulateInBoundsConstantOffsets(layout, field));
    if (!element || !isa<GlobalVariable>(element->getPointerOperand())) return std::nullopt;
    const Displacement displacement = displacementOf(*element, layout);
    if (displacement.terms.size() != 1) return std::nullopt;
    const auto [index, stride] = *displacement.terms.begin();
    const Value *number = isa<ZExtInst, SExtInst>(index) ? cast<User>(index)->getOperand(0) : index;
    const int64_t start = displacement.constant + field.getSExtValue();
    const bool isInside = start >= 0 && start + static_cast<int64_t>(layout.getTypeStoreSize(access.type)) <= stride;
    return isInside && isTicket(*number) ? std::optional(Role{Role::Kind::OwnElement, number, stride}) : std::nullopt;
  }

  Module &module;
  const PointsTo &pointsTo;
  std::vector<std::pair<Instruction *, const Region *>> accesses; ///< of shared regions
  DenseMap<const Region *, SmallVector<const Instruction *, 1>> writers;
  DenseMap<const Region *, Side> atomicRoles;
  const Value *onlyWord = nullptr;
  bool writesTextures = false;
};

void relax(Instruction &instruction) {
  constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;
  if (auto *load = dyn_cast<LoadInst>(&instruction)) return load->setOrdering(relaxed);
  if (auto *store = dyn_cast<StoreInst>(&instruction)) return store->setOrdering(relaxed);
  if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) return update->setOrdering(relaxed);
  if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
    swap->setSuccessOrdering(relaxed);
    return swap->setFailureOrdering(relaxed);
  }
  instruction.eraseFromParent();
}

bool standsBesideBarrier(const Instruction &fence, const Judge &judge) {
  const auto reachesBarrier = [&](auto neighbourOf) {
    for (const Instruction *at = neighbourOf(fence); at; at = neighbourOf(*at)) {
      if (ir::operationCalledBy(*at) == Op::Barrier) return true;
      if (judge.touchesSharedMemory(*at)) break;
    }
    return false;
  };
  return reachesBarrier([](const Instruction &at) { return at.getNextNode(); }) ||
         reachesBarrier([](const Instruction &at) { return at.getPrevNode(); });
}

} // namespace

bool relaxAtomics(Module &module, Context &context) {
  std::vector<Instruction *> ordered = ir::instructionsOf<Instruction>(module);
  std::erase_if(ordered, [](const Instruction *it) { return !isStrongerThanMonotonic(ir::orderingOf(*it)); });
  if (ordered.empty()) return false;
  const Judge judge(module, context.analyses.pointsTo(module), ordered);
  const std::vector<Instruction *> telling = judge.tellingAtomics(true);
  const std::vector<Instruction *> tellingAfar = judge.tellingAtomics(false);
  const bool staysInWorkgroup = tellingAfar.empty();
  const ir::InstructionSet afterTellingAfar = ir::mayRunAfter(tellingAfar);

  std::vector<Instruction *> releases, acquires;
  bool changed = false;
  for (Instruction *instruction : std::exchange(ordered, {})) {
    const AtomicOrdering ordering = ir::orderingOf(*instruction);
    // A barrier orders all that a fence does, as far as its own workgroup can tell.
    const bool servesOnlyAfar = isa<FenceInst>(instruction) && standsBesideBarrier(*instruction, judge);
    if (servesOnlyAfar && staysInWorkgroup) {
      relax(*instruction);
      changed = true;
      continue;
    }
    ordered.push_back(instruction);
    const bool hasNothingToAcquire =
        servesOnlyAfar && ordering != AtomicOrdering::SequentiallyConsistent && !afterTellingAfar.contains(instruction);
    if (isReleaseOrStronger(ordering)) releases.push_back(instruction);
    if (isAcquireOrStronger(ordering) && !hasNothingToAcquire) acquires.push_back(instruction);
  }
  if (!telling.empty() && !releases.empty() && !acquires.empty() &&
      judge.mayConflict(ir::mayRunBefore(releases), ir::mayRunAfter(acquires), staysInWorkgroup))
    return changed;
  for (Instruction *instruction : ordered) relax(*instruction);
  return true;
}

} // namespace unpoint::lower
