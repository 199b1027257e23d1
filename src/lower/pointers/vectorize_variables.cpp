#include "lower/pointers/vectorize_variables.h"

#include "ir/memory.h"
#include "ir/operations.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include <deque>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace unpoint::lower {
namespace {

constexpr int64_t lanes = 4;

/// The index `base + lanes * row + lane`, where `base` is a multiple of `lanes`.
struct Place {
  Value *base;
  int64_t row;
  int64_t lane;
};

std::optional<Place> placeOf(const CallInst &access) {
  Value *index = access.getArgOperand(1);
  Value *base = ConstantInt::get(index->getType(), 0);
  const APInt *distance = nullptr;
  // Across a longer distance the sum may wrap, and then its parts cannot be divided one by one.
  constexpr unsigned bitsOfNearby = 24;
  if ((!match(index, m_APInt(distance)) && !match(index, m_AddLike(m_Value(base), m_APInt(distance)))) ||
      !distance->isSignedIntN(bitsOfNearby)) {
    base = index;
    distance = nullptr;
  }
  if (computeKnownBits(base, access.getDataLayout()).countMinTrailingZeros() < Log2_64(lanes)) return std::nullopt;
  const int64_t words = distance ? distance->getSExtValue() : 0;
  return Place{base, divideFloorSigned(words, lanes), mod(words, lanes)};
}

/// Loads, or stores, of one vector that can all move to where the first load, or the last store, is.
struct Group {
  Place place;
  bool writes;
  SmallVector<std::pair<CallInst *, int64_t>, lanes> accesses; ///< with their lanes, in order
  unsigned touched = 0;                                        ///< a bit for each lane
  unsigned overwritten = 0;                                    ///< since the first load

  bool isWhole() const { return touched == maskTrailingOnes<unsigned>(lanes); }
  bool reachesTheEnd() const { return touched >> (lanes - 1); }
};

/// The groups of one variable.
class Grouping {
public:
  void add(CallInst &access, bool writes) {
    const std::optional<Place> place = placeOf(access);
    isPossible &= place.has_value();
    if (!place) return;
    const auto mayOverlap = [&](const auto &open) { return open.first != place->base; };
    const unsigned bit = 1U << place->lane;
    std::erase_if(stores, mayOverlap);
    Group *&store = stores[place->base][place->row];
    if (store && store->touched & bit) store = nullptr;
    if (writes) std::erase_if(loads, mayOverlap);
    Group *&load = loads[place->base][place->row];
    if (load && writes) load->overwritten |= bit;
    if (load && !writes && load->overwritten & bit) load = nullptr;

    Group *&group = writes ? store : load;
    if (!group) {
      group = &groups.emplace_back(Group{*place, writes});
      // Stores that are still open may sink below this load.
      if (!writes && store) group->overwritten = store->touched;
    }
    group->accesses.emplace_back(&access, place->lane);
    group->touched |= bit;
  }

  void close() {
    loads.clear();
    stores.clear();
  }

  std::deque<Group> groups;
  bool isPossible = true;

private:
  using Open = std::map<const Value *, SmallDenseMap<int64_t, Group *>>;
  Open loads, stores;
};

using Groupings = MapVector<Value *, std::unique_ptr<Grouping>>;

void findGroups(BasicBlock &block, Groupings &groupings) {
  SmallPtrSet<Grouping *, 4> open;
  const auto closeAll = [&] {
    for (Grouping *grouping : open) grouping->close();
    open.clear();
  };
  for (Instruction &instruction : block) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || !call->mayReadOrWriteMemory()) continue;
    const std::optional<Op> op = ir::operationCalledBy(*call);
    if (op != Op::Load && op != Op::Store) {
      closeAll();
    } else if (auto *found = groupings.find(call->getArgOperand(0)); found != groupings.end()) {
      found->second->add(*call, op == Op::Store);
      open.insert(found->second.get());
    }
  }
  closeAll();
}

/// Whether this use of the length in words gives the same without the words after the last whole vector.
bool ignoresLooseWords(const User *user) {
  const APInt *number = nullptr;
  return (match(user, m_LShr(m_Value(), m_APInt(number))) && number->uge(Log2_64(lanes))) ||
         (match(user, m_UDiv(m_Value(), m_APInt(number))) && number->urem(lanes) == 0);
}

bool isCandidate(const GlobalVariable &variable) {
  const Type *type = variable.getValueType();
  if (!ir::isShared(ir::memoryOf(variable)) || !type->isArrayTy()) return false;
  if (!type->getArrayElementType()->isIntegerTy(32) && !type->getArrayElementType()->isFloatTy()) return false;
  return all_of(variable.users(), [](const User *user) {
    const std::optional<Op> op = ir::operationCalledBy(*user);
    return op == Op::Load || op == Op::Store || (op == Op::ArrayLength && all_of(user->users(), ignoresLooseWords));
  });
}

/// A buffer may end in the middle of a vector, unless the program goes on to that vector's end, or beyond.
bool staysWithinBuffer(const std::deque<Group> &groups) {
  const auto scopeOf = [](const Group &group) {
    return std::pair(group.accesses.front().first->getParent(), group.place.base);
  };
  DenseMap<std::pair<BasicBlock *, Value *>, int64_t> lastWholeRow;
  for (const Group &group : groups) {
    const int64_t row = group.place.row - !group.reachesTheEnd();
    int64_t &last = lastWholeRow.try_emplace(scopeOf(group), row).first->second;
    last = std::max(last, row);
  }
  return all_of(groups, [&](const Group &group) { return group.place.row <= lastWholeRow[scopeOf(group)]; });
}

bool isWorthIt(const GlobalVariable &variable, const Grouping &grouping) {
  const std::deque<Group> &groups = grouping.groups;
  return grouping.isPossible && any_of(groups, [](const Group &group) { return group.isWhole(); }) &&
         all_of(groups, [](const Group &group) { return !group.writes || group.isWhole(); }) &&
         (ir::memoryOf(variable) == ir::Memory::Workgroup || staysWithinBuffer(groups));
}

void join(const Group &group, GlobalVariable &variable, Type *unit) {
  IRBuilder<> builder(group.writes ? group.accesses.back().first : group.accesses.front().first);
  Value *index = builder.CreateAShr(group.place.base, Log2_64(lanes), "", true);
  index = builder.CreateAdd(index, builder.getInt32(static_cast<uint32_t>(group.place.row)));
  Type *vector = StructType::get(builder.getContext(), SmallVector<Type *>(lanes, unit));
  if (group.writes) {
    Value *whole = PoisonValue::get(vector);
    for (const auto &[store, lane] : group.accesses)
      whole = builder.CreateInsertValue(whole, store->getArgOperand(2), lane);
    ir::callOperation(builder, Op::Store, builder.getVoidTy(), {&variable, index, whole});
  } else {
    Value *whole = ir::callOperation(builder, Op::Load, vector, {&variable, index});
    for (const auto &[load, lane] : group.accesses) load->replaceAllUsesWith(builder.CreateExtractValue(whole, lane));
  }
  for (const auto &[access, lane] : group.accesses) access->eraseFromParent();
}

void vectorize(GlobalVariable &variable, const Grouping &grouping) {
  Type *unit = variable.getValueType()->getArrayElementType();
  const uint64_t count = divideCeil(variable.getValueType()->getArrayNumElements(), lanes);
  // Only a new initializer can change the type of a variable.
  variable.replaceInitializer(UndefValue::get(ArrayType::get(FixedVectorType::get(unit, lanes), count)));
  variable.setInitializer(nullptr);
  for (User *user : to_vector(variable.users())) {
    if (ir::operationCalledBy(*user) != Op::ArrayLength) continue;
    Value *words = IRBuilder<>(cast<CallInst>(user)->getNextNode()).CreateShl(user, Log2_64(lanes), "", true);
    user->replaceUsesWithIf(words, [&](const Use &use) { return use.getUser() != words; });
  }
  for (const Group &group : grouping.groups) join(group, variable, unit);
}

} // namespace

bool vectorizeVariables(Module &module, Context &context) {
  if (!context.options.optimize) return false;
  Groupings groupings;
  for (GlobalVariable &variable : module.globals())
    if (isCandidate(variable)) groupings[&variable] = std::make_unique<Grouping>();
  for (Function &function : module)
    for (BasicBlock &block : function) findGroups(block, groupings);
  groupings.remove_if([](const auto &one) { return !isWorthIt(cast<GlobalVariable>(*one.first), *one.second); });

  for (const auto &[variable, grouping] : groupings) vectorize(cast<GlobalVariable>(*variable), *grouping);
  return !groupings.empty();
}

} // namespace unpoint::lower
