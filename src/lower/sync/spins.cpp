// Whether a loop waits cannot be decided, so this is a judgement and no proof. Neither mistake changes a result:
// - A loop that is wrongly taken to spin only lets the others run between its iterations, which a CPU may do as well.
//   It costs time, is refused where nothing can yield, and traps after more idle iterations than waits.cpp allows.
// - A wait that is wrongly taken to advance may keep the invocation that it waits for from running. It is listed as
//   possible, and so traps in the end, unless a counter bounds it, when it ends as it could on a CPU.
//
// An iteration is not idle where some invocation surely gets on. A swap that fails on the value just read shows that
// another's has succeeded, so such a loop is lock-free. A barrier lets the others run anyway. And where a value that no
// other invocation influences steps towards an exit, the loop needs nobody's help to end.
#include "lower/sync/spins.h"

#include "ir/calls.h"
#include "ir/memory.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "ir/reconvergence.h"
#include "lower/analysis/points_to.h"
#include "lower/growth/inlined_size.h"
#include "lower/resources.h"
#include "lower/subgroups/convergence.h"
#include "lower/subgroups/link_subgroups.h"
#include "lower/sync/counted_loops.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/IteratedDominanceFrontier.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace unpoint::lower {
namespace {

using Instructions = SetVector<Instruction *>;
/// How far a condition or a value is taken apart.
constexpr unsigned maxDepth = 12;

Value *addressOf(const Instruction &instruction) {
  const std::optional<MemoryAccess> access = accessAt(instruction);
  return access ? access->pointer : nullptr;
}

bool othersMayWrite(const Value &address) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(&address, objects);
  return any_of(objects, [](const Value *object) {
    return !isa<AllocaInst, GlobalVariable>(object) ||
           (ir::isShared(ir::memoryOf(*object)) && !holdsLaneVotes(*object) &&
            !cast<GlobalVariable>(object)->hasAttribute(neverAwaitedMark));
  });
}

bool readsAtomically(const Instruction &instruction) {
  const std::optional<MemoryAccess> access = accessAt(instruction);
  return access && access->isAtomic && !instruction.use_empty() && othersMayWrite(*access->pointer);
}

bool readsTrueAtomic(const Instruction &instruction) { return instruction.isAtomic() && readsAtomically(instruction); }

bool acquires(const Instruction &instruction) {
  if (const Value *address = addressOf(instruction); address && !othersMayWrite(*address)) return false;
  if (const auto *load = dyn_cast<LoadInst>(&instruction)) return isAcquireOrStronger(load->getOrdering());
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction)) return isAcquireOrStronger(update->getOrdering());
  if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return isAcquireOrStronger(swap->getMergedOrdering());
  return isa<FenceInst>(instruction);
}

/// Whether it may free a lock or set a flag. What is no constant counts as data, such as a value beside its key.
bool mayRelease(const Instruction &instruction) {
  const std::optional<MemoryAccess> access = accessAt(instruction);
  if (!access || !access->isAtomic || !access->writes) return false;
  const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  if (update && update->getOperation() != AtomicRMWInst::Xchg)
    return is_contained({AtomicRMWInst::And, AtomicRMWInst::Sub, AtomicRMWInst::Xor}, update->getOperation());
  return isa<Constant>(instruction.getOperand(isa<StoreInst>(instruction) ? 0 : instruction.getNumOperands() - 1));
}

/// Whether an update leaves its word as it is, which is how OpenCL 1.2 reads one.
bool onlyReads(const Instruction &update) {
  if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&update))
    return swap->getCompareOperand() == swap->getNewValOperand();
  using enum AtomicRMWInst::BinOp;
  return is_contained({Or, Xor, Add, Sub, UMax}, cast<AtomicRMWInst>(update).getOperation()) &&
         match(update.getOperand(1), m_Zero());
}

/// The instructions of a module that do something, or call a function that may.
class Doers {
public:
  Doers(Module &module, bool (*does)(const Instruction &)) {
    SmallVector<Function *> holders;
    for (Instruction *instruction : ir::instructionsOf<Instruction>(module))
      if (does(*instruction) && direct.insert(instruction)) holders.push_back(instruction->getFunction());
    functions = ir::withCallers(holders);
  }

  bool includes(Instruction &instruction) const {
    const auto *call = dyn_cast<CallInst>(&instruction);
    return call ? functions.contains(call->getCalledFunction()) : direct.contains(&instruction);
  }

  Instructions direct;
  SetVector<Function *> functions;
};

struct Roles {
  Doers readers, acquirers, releasers;
  Doers atomicReaders; ///< the readers that are not merely volatile
  InlinedSizes sizes;
  SetVector<Function *> converging;
};

/// Recursion has no bound.
InlinedSizes sizesIn(Module &module) {
  InlinedSizes sizes = inlinedSizes(ir::calleesFirst(module));
  for (const ir::RecursiveCycle &cycle : ir::recursiveCycles(module))
    for (const Function *function : ir::withCallers(cycle)) sizes[function] = UINT32_MAX;
  return sizes;
}

class LoopJudge {
public:
  LoopJudge(const Cycle &cycle, PostDominatorTree &postDominators, const Roles &roles)
      : cycle(cycle), header(*cycle.getHeader()), postDominators(postDominators), roles(roles) {
    for (BasicBlock *block : cycle.blocks()) append_range(body, make_pointer_range(*block));
    findIdleEdges();
  }

  void addSpins(Spins &spins, const DominatorTree &dominators) const {
    for (BasicBlock *latch : SetVector<BasicBlock *>(from_range, predecessors(&header))) {
      if (!idleEdges.contains({latch, &header})) continue;
      const Instructions causes = causesOf(*latch->getTerminator());
      const auto *read = find_if(causes, [&](Instruction *cause) { return watches(*cause) || isGuardedRead(*cause); });
      if (read != causes.end() && !(cycle.isReducible() && advances(*latch, causes)) && !onlyGlances(causes) &&
          !keepsLanesTogether(*latch, causes)) {
        spins.certain.push_back({latch, &header, *read, {}});
        for (Instruction *cause : causes)
          if (auto *call = dyn_cast<CallInst>(cause)) spins.certain.back().calls.push_back(call);
        continue;
      }
      if (read == causes.end()) read = find_if(causes, [&](Instruction *it) { return roles.readers.includes(*it); });
      if (read != causes.end() && !isCounted(cycle, *latch, dominators))
        spins.possible.push_back({latch, &header, *read, {}});
    }
  }

private:
  Instruction *inside(Value *value) const {
    auto *instruction = dyn_cast<Instruction>(value);
    return instruction && cycle.contains(instruction->getParent()) ? instruction : nullptr;
  }
  bool isCarried(const Value *value) const {
    return isa<PHINode>(value) && cast<PHINode>(value)->getParent() == &header;
  }

  /// Whether a subgroup operation decides if it goes round, or its lanes reconverge at the end of each iteration.
  bool keepsLanesTogether(BasicBlock &latch, const Instructions &causes) const {
    const auto converges = [&](Instruction *cause) {
      return isa<CallInst>(cause) && roles.converging.contains(cast<CallInst>(cause)->getCalledFunction());
    };
    return any_of(causes, converges) ||
           any_of(latch, [](const Instruction &it) { return ir::callsMarker(it, ir::reconvergenceMarker); });
  }

  // What the loop reads.

  /// Whether it reads a counter that this loop steps itself, and never steps back.
  bool drawsNumber(const Instruction &read) const {
    Value *address = addressOf(read);
    const Instruction *write = nullptr;
    for (const Instruction *other : body)
      if (address && addressOf(*other) == address && accessAt(*other)->writes && std::exchange(write, other))
        return false;
    if (const auto *update = dyn_cast_or_null<AtomicRMWInst>(write); update == &read)
      return is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub, AtomicRMWInst::UIncWrap}, update->getOperation()) &&
             !match(update->getValOperand(), m_Zero());
    return isa_and_present<StoreInst>(write) && is_contained(successors(write->getParent()), &header) &&
           match(write->getOperand(0), m_Add(m_Load(m_Specific(address)), m_Value()));
  }

  bool watches(Instruction &instruction) const {
    return roles.readers.includes(instruction) && !drawsNumber(instruction);
  }

  /// Racing through `volatile` is undefined, but old kernels wait so. A long loop is no such wait: it looks out for
  /// signals as it works, as an interpreter does.
  bool onlyGlances(const Instructions &causes) const {
    constexpr uint64_t longestWait = 500;
    uint64_t length = body.size();
    for (const Instruction *instruction : body)
      if (const auto *call = dyn_cast<CallInst>(instruction))
        length = SaturatingAdd(length, roles.sizes.lookup(call->getCalledFunction()));
    return length > longestWait &&
           none_of(causes, [&](Instruction *it) { return roles.atomicReaders.includes(*it) || isGuardedRead(*it); });
  }

  /// Plain data may change too, where the loop takes a lock.
  bool isGuardedRead(Instruction &instruction) const {
    Value *address = isa<LoadInst>(instruction) ? addressOf(instruction) : nullptr;
    return address && othersMayWrite(*address) &&
           none_of(inputsOf(address), [&](const Instruction *input) { return isCarried(input); }) &&
           any_of(body, [&](Instruction *other) { return roles.acquirers.includes(*other); });
  }

  /// All in the loop that bears on an instruction or on whether it runs, in this iteration or an earlier one.
  Instructions causesOf(Instruction &effect) const {
    Instructions causes;
    causes.insert(&effect);
    DenseSet<const BasicBlock *> seen;
    bool readsPrivately = false;
    for (size_t next = 0; next < causes.size(); ++next) {
      Instruction &cause = *causes[next];
      for (Value *operand : cause.operands())
        if (Instruction *input = inside(operand)) causes.insert(input);
      if (auto *phi = dyn_cast<PHINode>(&cause))
        for (BasicBlock *from : phi->blocks())
          if (cycle.contains(from)) causes.insert(from->getTerminator());
      if (seen.insert(cause.getParent()).second) addControllers(*cause.getParent(), causes);
      if (mayBePrivate(cause) && cause.mayReadFromMemory() && !std::exchange(readsPrivately, true))
        for (Instruction *other : body)
          if (mayBePrivate(*other) && other->mayWriteToMemory()) causes.insert(other);
    }
    return causes;
  }

  static bool mayBePrivate(const Instruction &instruction) {
    const Value *address = addressOf(instruction);
    if (!address)
      return isa<CallInst>(instruction) && !ir::operationCalledBy(instruction) && !instruction.isLifetimeStartOrEnd();
    const Value *object = getUnderlyingObject(address);
    return !isa<GlobalVariable>(object) || ir::memoryOf(*object) == ir::Memory::Private;
  }

  void addControllers(BasicBlock &block, Instructions &causes) const {
    ReverseIDFCalculator frontier(postDominators);
    const SmallPtrSet<BasicBlock *, 1> start = {&block};
    SmallVector<BasicBlock *> controllers;
    frontier.setDefiningBlocks(start);
    frontier.calculate(controllers);
    for (BasicBlock *controller : controllers)
      if (cycle.contains(controller)) causes.insert(controller->getTerminator());
  }

  /// What a value is computed from in one iteration, back to what the loop watches, or further through their addresses.
  Instructions inputsOf(Value *value, bool followsAddresses = false) const {
    Instructions inputs;
    const auto add = [&](Value *input) {
      if (Instruction *instruction = input ? inside(input) : nullptr) inputs.insert(instruction);
    };
    add(value);
    size_t next = 0;
    while (next < inputs.size()) {
      Instruction &input = *inputs[next++];
      if (!isCarried(&input) && !watches(input))
        for_each(input.operand_values(), add);
      else if (followsAddresses)
        add(addressOf(input));
    }
    return inputs;
  }

  /// A choice among constants stands for a branch, which may be on what the loop watches.
  bool mayDependOnOthers(const Instructions &inputs) const {
    return any_of(inputs, [&](Instruction *input) {
      return watches(*input) ||
             (isa<PHINode>(input) && !isCarried(input) && all_of(input->operand_values(), IsaPred<Constant>));
    });
  }

  // Retries of a compare-and-swap.

  /// Whether each iteration reads the value afresh from this address.
  bool isFresh(Value *value, const Value &address) const {
    SetVector<Value *> sources;
    sources.insert(value);
    bool isRead = false;
    for (size_t next = 0; next < sources.size(); ++next) {
      Instruction *source = inside(sources[next]);
      if (!source) return false;
      if (auto *phi = dyn_cast<PHINode>(source)) {
        for (const auto [input, from] : zip_equal(phi->incoming_values(), phi->blocks()))
          if (cycle.contains(from) && !isa<UndefValue>(input)) sources.insert(input);
      } else if (isa<SelectInst>(source)) {
        sources.insert_range(drop_begin(source->operand_values()));
      } else if (isa<CastInst, ExtractValueInst, FreezeInst>(source)) {
        sources.insert(source->getOperand(0));
      } else if (const Value *place = addressOf(*source); place && isSamePlace(*place, address)) {
        isRead = true;
      } else {
        return false;
      }
    }
    return isRead;
  }

  static bool isSamePlace(const Value &one, const Value &other) {
    if (isa<Constant>(one) || isa<Constant>(other)) return &one == &other;
    return getUnderlyingObject(&one) == getUnderlyingObject(&other);
  }

  bool isRetried(Value *swap) const {
    auto *instruction = dyn_cast<AtomicCmpXchgInst>(swap);
    return instruction && isFresh(instruction->getCompareOperand(), *instruction->getPointerOperand());
  }

  /// Whether the condition is `truth` only after such a swap has failed.
  bool showsFailure(Value *condition, bool truth, unsigned depth = 0) const {
    if (const auto *known = dyn_cast<ConstantInt>(condition)) return known->isZero() == truth;
    if (depth == maxDepth || !inside(condition) || isCarried(condition)) return false;
    const auto shows = [&](Value *part, bool partTruth) { return showsFailure(part, partTruth, depth + 1); };
    Value *left = nullptr;
    Value *right = nullptr;
    if (match(condition, m_ExtractValue<1>(m_Value(left)))) return !truth && isRetried(left);
    if (match(condition, m_Not(m_Value(left)))) return left->getType()->isIntegerTy(1) && shows(left, !truth);
    if (match(condition, m_ZExt(m_Value(left))) || match(condition, m_NUWTrunc(m_Value(left))))
      return shows(left, truth);
    if (match(condition, m_LogicalAnd(m_Value(left), m_Value(right))))
      return truth ? shows(left, true) || shows(right, true) : shows(left, false) && shows(right, false);
    if (match(condition, m_LogicalOr(m_Value(left), m_Value(right))))
      return truth ? shows(left, true) && shows(right, true) : shows(left, false) || shows(right, false);
    if (auto *phi = dyn_cast<PHINode>(condition))
      return all_of(phi->incoming_values(), [&](Value *input) { return shows(input, truth); });
    auto *comparison = dyn_cast<CmpInst>(condition);
    if (!comparison || !CmpInst::isEquality(comparison->getPredicate())) return false;
    const bool differ = truth != (comparison->isTrueWhenEqual() || comparison->getPredicate() == CmpInst::FCMP_OEQ);
    if (match(comparison->getOperand(1), m_ZeroInt())) return shows(comparison->getOperand(0), differ);
    return differ && any_of(comparison->operand_values(), [&](Value *operand) {
             Value *swap = nullptr;
             return match(withoutBitCast(operand), m_ExtractValue<0>(m_Value(swap))) && isRetried(swap) &&
                    any_of(comparison->operand_values(), [&](Value *other) {
                      return withoutBitCast(other) == withoutBitCast(cast<User>(swap)->getOperand(1));
                    });
           });
  }

  static Value *withoutBitCast(Value *value) {
    return isa<BitCastInst>(value) ? cast<User>(value)->getOperand(0) : value;
  }

  /// Those that an iteration can take with neither a failed swap nor a barrier.
  void findIdleEdges() {
    SetVector<BasicBlock *> reached;
    reached.insert(&header);
    for (size_t next = 0; next < reached.size(); ++next) {
      BasicBlock *block = reached[next];
      if (any_of(*block, [](const Instruction &it) { return ir::operationCalledBy(it) == Op::Barrier; })) continue;
      const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
      for (const auto [index, target] : enumerate(successors(block))) {
        if (!cycle.contains(target)) continue;
        if (branch && branch->isConditional() && showsFailure(branch->getCondition(), index == 0)) continue;
        idleEdges.insert({block, target});
        reached.insert(target);
      }
    }
  }

  // Steps towards the end.

  /// Whether `next` is made from the variable's last value, and differs from it whatever others do.
  bool steps(Value *next, PHINode &variable, unsigned depth = 0) const {
    if (depth == maxDepth || !inside(next) || isCarried(next)) return false;
    if (auto *phi = dyn_cast<PHINode>(next))
      return all_of(phi->incoming_values(), [&](const Use &input) {
        return input == phi || !idleEdges.contains({phi->getIncomingBlock(input), phi->getParent()}) ||
               steps(input, variable, depth + 1);
      });
    if (auto *choice = dyn_cast<SelectInst>(next)) {
      // One arm may be the start of a ring, unless others can send the loop back there.
      const bool mayBeRing = !mayDependOnOthers(inputsOf(choice->getCondition()));
      return all_of(drop_begin(choice->operand_values()),
                    [&](Value *arm) { return (mayBeRing && isa<Constant>(arm)) || steps(arm, variable, depth + 1); });
    }
    const Instructions inputs = inputsOf(next);
    return inputs.contains(&variable) ? !mayDependOnOthers(inputs) : inputsOf(next, true).contains(&variable);
  }

  bool changesEachIteration(Instruction &input, BasicBlock &latch) const {
    if (!isCarried(&input)) return roles.readers.includes(input) && drawsNumber(input);
    auto &variable = cast<PHINode>(input);
    return steps(variable.getIncomingValueForBlock(&latch), variable);
  }

  /// The values that decide a way out by themselves.
  SmallVector<Value *> exitTests() const {
    SmallVector<Value *> conditions;
    for (const BasicBlock *block : cycle.blocks()) append_range(conditions, exitConditions(cycle, *block));
    SmallVector<Value *> tests;
    for (Value *condition : conditions) {
      if (auto *comparison = dyn_cast<CmpInst>(condition))
        append_range(tests, comparison->operand_values());
      else
        tests.push_back(condition);
    }
    return tests;
  }

  /// Such a loop would give up, where on a CPU the other thread comes in time.
  bool onlyCountsTries() const {
    return all_of(body, [&](Instruction *instruction) {
      if (watches(*instruction)) return addressOf(*instruction) && !inside(addressOf(*instruction));
      const auto isCount = [&](Value *operand) { return isCarried(operand) || isa<Constant>(operand); };
      return isa<PHINode, ICmpInst, BranchInst, ExtractValueInst>(instruction) ||
             instruction->getType()->isIntegerTy(1) ||
             (instruction->getOpcode() == Instruction::Add && all_of(instruction->operand_values(), isCount)) ||
             (!instruction->mayReadOrWriteMemory() &&
              none_of(inputsOf(instruction), [&](Value *it) { return isCarried(it); }));
    });
  }

  /// Whether each iteration makes the same attempt on the same word, as one does to take a lock.
  bool repeatsAttempt(Instruction *cause) const {
    return isa<AtomicRMWInst, AtomicCmpXchgInst>(cause) && !onlyReads(*cause) && watches(*cause) &&
           none_of(cause->operand_values(), [&](Value *operand) { return inside(operand); });
  }

  /// Whether the addresses that the loop tries one after another may be locks or flags, and not the slots of a table.
  bool sweepsLocks(Instruction &read) const {
    const Value *object = getUnderlyingObject(addressOf(read));
    return any_of(roles.releasers.direct, [&](Instruction *release) {
      const Value *released = getUnderlyingObject(addressOf(*release));
      if (release->getFunction() != read.getFunction()) return released == object || isa<llvm::Argument>(released);
      const bool comesFirst = isPotentiallyReachable(release, &read) && !isPotentiallyReachable(&read, release);
      return released == object && !inside(release) && !comesFirst;
    });
  }

  bool advances(BasicBlock &latch, const Instructions &causes) const {
    const auto changes = [&](Instruction *input) { return changesEachIteration(*input, latch); };
    const auto counts = [&](Value *test) {
      const Instructions inputs = inputsOf(test);
      return any_of(inputs, changes) && !mayDependOnOthers(inputs);
    };
    if (any_of(exitTests(), counts))
      return !onlyCountsTries() && none_of(causes, [&](Instruction *cause) { return repeatsAttempt(cause); });
    return any_of(causes, [&](Instruction *read) {
      if (!watches(*read) || !addressOf(*read)) return false;
      return any_of(inputsOf(addressOf(*read), true), [&](Instruction *input) {
        if (!changes(input)) return false;
        const bool followsLinks =
            isCarried(input) && mayDependOnOthers(inputsOf(cast<PHINode>(input)->getIncomingValueForBlock(&latch)));
        return followsLinks || !sweepsLocks(*read);
      });
    });
  }

  const Cycle &cycle;
  BasicBlock &header;
  PostDominatorTree &postDominators;
  const Roles &roles;
  SmallVector<Instruction *> body;
  DenseSet<std::pair<const BasicBlock *, const BasicBlock *>> idleEdges;
};

} // namespace

Spins findSpins(Module &module) {
  Doers readers(module, readsAtomically);
  if (readers.direct.empty()) return {};
  const Roles roles = {std::move(readers),        {module, acquires}, {module, mayRelease},
                       {module, readsTrueAtomic}, sizesIn(module),    convergingFunctions(module)};
  Spins spins;
  for (Function *function : roles.readers.functions) {
    CycleInfo cycles;
    cycles.compute(*function);
    const DominatorTree dominators(*function);
    PostDominatorTree postDominators(*function);
    const auto reads = [&](BasicBlock *block) {
      return any_of(*block, [&](Instruction &instruction) { return roles.readers.includes(instruction); });
    };
    for (const Cycle *outermost : cycles.toplevel_cycles())
      for (const Cycle *cycle : depth_first(outermost))
        if (any_of(cycle->blocks(), reads)) LoopJudge(*cycle, postDominators, roles).addSpins(spins, dominators);
  }
  return spins;
}

} // namespace unpoint::lower
