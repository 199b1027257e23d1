#include "lower/statics/place.h"

#include "core/stages.h"
#include "core/text.h"
#include "ir/calls.h"
#include "ir/heap.h"
#include "ir/reachable.h"
#include "ir/static_names.h"
#include "lower/analysis/persistence.h"
#include "lower/growth/inline_deeply.h"
#include "lower/optimize.h"
#include "lower/statics/foreign_blocks.h"
#include "lower/statics/initializers.h"
#include "lower/statics/marks.h"
#include "lower/statics/ordering.h"
#include "lower/statics/refusals.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using ir::Sharing;

struct Accesses {
  SmallVector<Instruction *> writes;
  SmallVector<const Instruction *> reads;
  bool hasAtomic = false;
};

bool hasWork(Module &module, bool isPersistent) {
  if (any_of(module, isInitializer)) return true;
  if (none_of(module.globals(), isStatic)) return false;
  if (isPersistent) return true;
  const auto isMarked = [](const GlobalVariable &variable) { return ir::sharingOf(variable) == Sharing::Dispatch; };
  const auto involvesOthers = [](const Instruction *instruction) {
    return instruction->isAtomic() || instruction->isVolatile() ||
           ir::callsMarker(*instruction, workgroupBarrierMarker) ||
           ir::callsMarker(*instruction, subgroupBarrierMarker);
  };
  return any_of(module.globals(), isMarked) || any_of(ir::instructionsOf<Instruction>(module), involvesOthers);
}

/// A constructor that serves several statics would seem to write them all.
void flattenInitializers(Module &module, Context &context) {
  SmallVector<CallBase *, 0> calls;
  for (CallInst *call : ir::instructionsOf<CallInst>(module))
    if (isInitializer(*call->getFunction())) calls.push_back(call);
  if (calls.empty()) return;
  for (Function *initializer : inlineDeeply(module, std::move(calls), isInitializer)) promoteLocals(*initializer);
  tidy(module, context);
}

/// Each invocation runs the initializers, and so has its own of the blocks that they allocate. Until the result is
/// replaced by the heap again, they count as one more static.
GlobalVariable *standInForInitialBlocks(Module &module) {
  GlobalVariable *blocks = nullptr;
  if (!ir::heapOf(module)) return blocks;
  for (Function &initializer : make_filter_range(module, isInitializer))
    for (Function *function : calledFrom(initializer, true))
      for (Instruction &call : make_filter_range(instructions(*function), ir::allocates)) {
        Constant *byte = ConstantInt::get(Type::getInt8Ty(module.getContext()), 0);
        if (!blocks)
          blocks =
              new GlobalVariable(module, byte->getType(), false, GlobalValue::InternalLinkage, byte, initialBlocks);
        call.setOperand(ir::heapOperand, blocks);
      }
  return blocks;
}

void refuseIfShared(const Accesses &ofInitialBlocks, const Ordering &ordering) {
  for (Instruction *write : ofInitialBlocks.writes)
    if (write->isAtomic() || write->isVolatile() || ordering.mayPrecede(*write, ofInitialBlocks.reads))
      refuseAt(*write, {"another invocation may read what this writes to a block that a static's initializer allocated",
                        "allocate it in the kernel to share it, or make the static thread_local"});
}

/// All but those of constructors, and those by which a local static gets its first value.
std::vector<VariableUse> usesOfKernel(Function &entry, const Footprints &footprints) {
  std::vector<VariableUse> uses;
  SetVector<Function *> roots;
  roots.insert(&entry);
  for (size_t next = 0; next < roots.size(); ++next) {
    Function &root = *roots[next];
    for (const Function *function : calledFrom(root, false)) {
      copy_if(footprints.usesIn(*function), std::back_inserter(uses),
              [&](const VariableUse &use) { return !initializes(root, *use.variable); });
      for (const Instruction &instruction : instructions(*function))
        if (Function *callee = ir::definedCallee(instruction); callee && callee->hasFnAttribute(localInitializerMark))
          roots.insert(callee);
    }
  }
  return uses;
}

/// How the source says that a static is one or the other.
struct Spelling {
  StringRef shared, own;
};

Spelling spellingFor(const GlobalVariable &variable, const Instruction &use) {
  if (variable.getName().starts_with("_R") || StringRef(ir::userPositionOf(use).file).ends_with_insensitive(".rs"))
    return {"#[link_section = \".dispatch\"]", "#[link_section = \".invocation\"]"};
  return {"UNPOINT_DISPATCH", "thread_local"};
}

/// The C library's statics, which a user cannot mark.
struct LibraryState {
  std::string_view symbol, what, instead;
};
constexpr LibraryState libraryStates[] = {
    {"strtok.rest", "text", "strtok_r"},
    {"__state_of_rand", "sequence", "rand_r or <random>"},
    {"__seed48", "sequence", "erand48 or <random>"},
};

const LibraryState *libraryStateIn(const GlobalVariable &variable) {
  const auto *found =
      find_if(libraryStates, [&](const LibraryState &it) { return variable.getName().starts_with(it.symbol); });
  return found == std::end(libraryStates) ? nullptr : found;
}

void refuseIfOrdered(const GlobalVariable &variable, const Accesses &accesses, const Ordering &ordering) {
  for (Instruction *write : accesses.writes) {
    if (!ordering.mayPrecede(*write, accesses.reads)) continue;
    if (const LibraryState *state = libraryStateIn(variable)) {
      refuseAt(*write, {concat("after a barrier or an atomic, another invocation may go on with this ", state->what),
                        concat("use ", state->instead)});
      continue;
    }
    const auto [shared, own] = spellingFor(variable, *write);
    refuseAt(*write,
             {concat("after a barrier or an atomic, another invocation may read what this writes to the static '",
                     ir::nameOfStatic(variable), '\''),
              concat("mark it ", shared.str(), " to share it, or ", own.str(), " to give each invocation its own")});
  }
}

void refuseInVertexStage(const GlobalVariable &variable, const Accesses &accesses) {
  for (Instruction *write : accesses.writes)
    refuseAt(*write, {concat("a vertex stage cannot write the shared static '", ir::nameOfStatic(variable), '\''),
                      concat("mark it ", spellingFor(variable, *write).own.str(), " to give each invocation its own")});
}

/// A static that the kernel no longer mentions may have lost its initializer, so no pointer may lead to it.
void forgetUnreached(Module &module) {
  ir::GlobalSet reached;
  ir::addReachable(ir::entryOf(module), reached);
  for (GlobalVariable &variable : module.globals())
    if (!reached.contains(&variable))
      variable.setAttributes(variable.getAttributes().removeAttribute(module.getContext(), persistentMark));
}

/// Another launch may read a shared one that this only writes, or the reverse, and knows it only whole and by its name.
/// The uses of a private one are listed, so that the host can tell when one kernel misses what another wrote.
void persist(GlobalVariable &variable, const Accesses &accesses, Footprint &kernel, Context &context) {
  if (ir::memoryOf(variable) == ir::Memory::Statics) {
    variable.addAttribute(persistentMark);
    kernel.writes.insert(&variable);
    return;
  }
  if (const LibraryState *state = libraryStateIn(variable)) {
    if (!accesses.reads.empty())
      context.diagnostics.warning(
          ir::userPositionOf(*accesses.reads.front()),
          concat("no launch goes on with another's ", state->what, "; for that, use ", state->instead));
    return;
  }
  const auto list = [&](StaticVariable::Use use) {
    context.layout.statics.push_back({variable.getName().str(), ir::nameOfStatic(variable), use});
  };
  if (!accesses.reads.empty()) list(StaticVariable::Use::OwnCopyRead);
  if (!accesses.writes.empty()) list(StaticVariable::Use::OwnCopyWritten);
}

} // namespace

bool placeStatics(Module &module, Context &context) {
  if (!hasWork(module, context.specialization.isPersistent)) return false;
  Function &entry = ir::entryOf(module);
  flattenInitializers(module, context);
  if (context.specialization.isPersistent) forgetUnreached(module);
  GlobalVariable *blocks = standInForInitialBlocks(module);
  context.analyses.invalidate();
  const PointsTo &pointsTo = context.analyses.pointsTo(module);
  const Footprints footprints(module, pointsTo);
  const Ordering ordering(calledFrom(entry, true).getArrayRef(), context.signature, pointsTo);
  KernelFootprint kernel;
  MapVector<GlobalVariable *, Accesses> statics;
  for (const VariableUse &use : usesOfKernel(entry, footprints)) {
    kernel.add(use);
    const bool maySkipGuard = use.isFromOthers || use.variable->hasAttribute(namedPastGuardMark);
    if ((use.isFromHost && context.specialization.isPersistent) ||
        (maySkipGuard && ordering.mayPrecede(entry.front().front(), use.at)))
      kernel.reachedPastGuard.insert(use.variable);
    if (!isStatic(*use.variable)) continue;
    Accesses &accesses = statics[use.variable];
    if (use.writes) accesses.writes.push_back(use.at);
    if (use.reads) accesses.reads.push_back(use.at);
    accesses.hasAtomic |= use.isAtomic;
  }

  for (const auto &[variable, accesses] : statics) {
    const SmallVector<const Instruction *> writes(accesses.writes.begin(), accesses.writes.end());
    if (any_of(accesses.reads, [&](const Instruction *read) { return ordering.mayPrecede(*read, writes); }))
      kernel.writtenAfterRead.insert(variable);
    if (accesses.writes.empty() && !context.specialization.isPersistent) continue; // then a copy is as good
    if (variable == blocks)
      refuseIfShared(accesses, ordering);
    else if (!accesses.hasAtomic && ir::sharingOf(*variable) != Sharing::Dispatch)
      refuseIfOrdered(*variable, accesses, ordering);
    else if (!abilitiesOf(context.signature.stage).writesResources)
      refuseInVertexStage(*variable, accesses);
    else
      ir::setMemory(*variable, ir::Memory::Statics);
  }
  if (blocks) refuseForeignBlocks(*blocks, entry, pointsTo, ordering);
  if (context.specialization.isPersistent) {
    SmallVector<GlobalValue *> shared;
    for (const auto &[variable, accesses] : statics) {
      persist(*variable, accesses, kernel, context);
      if (ir::memoryOf(*variable) == ir::Memory::Statics) shared.push_back(variable);
    }
    appendToCompilerUsed(module, shared);
  }
  scheduleInitializers(module, context, footprints, kernel);
  if (blocks) {
    blocks->replaceAllUsesWith(ir::heapOf(module));
    blocks->eraseFromParent();
  }
  return true;
}

} // namespace unpoint::lower
