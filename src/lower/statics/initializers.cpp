#include "lower/statics/initializers.h"

#include "core/stages.h"
#include "core/text.h"
#include "ir/calls.h"
#include "ir/locals.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "ir/static_names.h"
#include "ir/unwinding.h"
#include "lower/entry/grid.h"
#include "lower/prints/mark_prints.h"
#include "lower/statics/errno_flow.h"
#include "lower/statics/evaluate.h"
#include "lower/statics/marks.h"
#include "lower/statics/outer_exceptions.h"
#include "lower/statics/refusals.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using ir::Memory;

constexpr unsigned maxDepth = 16;

StringRef symbolSetBy(const Function &initializer) {
  return initializer.getFnAttribute(localInitializerMark).getValueAsString();
}

bool isOfThisInvocation(const Instruction &instruction) {
  const std::optional<Op> op = ir::operationCalledBy(instruction);
  if (!op || op == Op::GroupCount || op == Op::SubgroupSize) return false;
  return infoOf(*op).shape == Shape::BuiltIn || op == Op::Input || infoOf(*op).effect > Effect::Reads;
}

bool dependsOnInvocation(Function &initializer, bool withinWorkgroup) {
  return any_of(calledFrom(initializer, true), [&](Function *called) {
    return any_of(instructions(*called), [&](const Instruction &instruction) {
      if (withinWorkgroup && ir::operationCalledBy(instruction) == Op::GroupId) return false;
      return isOfThisInvocation(instruction) || any_of(instruction.operand_values(), namesThreadLocal);
    });
  });
}

/// To print and then stop is to report an error, which is as good said many times.
bool printsAndGoesOn(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledOperand()->getName().starts_with(printMarkerPrefix) &&
         !isa<UnreachableInst>(instruction.getParent()->getTerminator());
}

bool isInput(const llvm::Argument &parameter) {
  return !parameter.use_empty() &&
         !parameter.getParent()->getAttributes().hasParamAttr(parameter.getArgNo(), initializerResultMark);
}

/// The analysis of pointers takes no account of time, and lets the kernel's own flow into an initializer. But one that
/// is given no address, and names no variable but its own, can reach only that, constants and what it allocates.
Footprint narrowed(Footprint footprint, const Function &initializer) {
  ir::GlobalSet named;
  ir::addReachable(initializer, named);
  const auto isForeign = [&](const GlobalValue *global) {
    const auto *variable = dyn_cast<GlobalVariable>(global);
    return variable && !variable->isConstant() && !initializes(initializer, *variable) &&
           !ir::carriesErrors(*variable) && variable->getName() != initialBlocks;
  };
  const auto mayBeAddress = [](const llvm::Argument &parameter) {
    return isInput(parameter) && parameter.getParent()->getDataLayout().getTypeStoreSize(parameter.getType()) > 4;
  };
  if (any_of(named, isForeign) || any_of(initializer.args(), mayBeAddress)) return footprint;
  for (VariableSet *variables : {&footprint.reads, &footprint.writes})
    variables->remove_if([&](const GlobalVariable *variable) { return !named.contains(variable); });
  return footprint;
}

/// Whether the pointer comes from what another variable holds, rather than from the initializer's own allocations.
bool leadsFromOthers(const Value &pointer, const Function &initializer, const ir::GlobalSet &code) {
  SetVector<const Value *> pointers;
  pointers.insert(&pointer);
  for (size_t next = 0; next < pointers.size(); ++next) {
    SmallVector<const Value *> objects;
    getUnderlyingObjects(pointers[next], objects, nullptr, 0);
    for (const Value *object : objects) {
      if (const auto *load = dyn_cast<LoadInst>(object)) pointers.insert(load->getPointerOperand());
      if (const auto *parameter = dyn_cast<llvm::Argument>(object)) {
        if (parameter->getParent() == &initializer && isInput(*parameter)) return true;
        for (const User *user : parameter->getParent()->users())
          if (const auto *call = dyn_cast<CallInst>(user);
              call && call->getCalledFunction() == parameter->getParent() && code.contains(call->getFunction()))
            pointers.insert(call->getArgOperand(parameter->getArgNo()));
      }
      if (const Function *callee = isa<Instruction>(object) ? ir::definedCallee(*cast<Instruction>(object)) : nullptr)
        for (const BasicBlock &block : *callee)
          if (const auto *exit = dyn_cast<ReturnInst>(block.getTerminator())) pointers.insert(exit->getReturnValue());
      if (const auto *variable = dyn_cast<GlobalVariable>(object);
          variable && !initializes(initializer, *variable) && !ir::carriesErrors(*variable))
        return true;
    }
  }
  return false;
}

/// After one invocation's attempt has thrown, another's would start from what that left behind.
bool mayDifferOnRetry(const Function &initializer, const Footprint &footprint, const Footprints &footprints) {
  if (initializer.getReturnType()->isVoidTy()) return false; // it has no second way out
  ir::GlobalSet code;
  ir::addReachable(initializer, code);
  const auto updatesOthersBlock = [&](const VariableUse &use) {
    const std::optional<MemoryAccess> access = accessAt(*use.at);
    return use.writes && use.variable->getName() == initialBlocks && access &&
           leadsFromOthers(*access->pointer, initializer, code);
  };
  return any_of(footprint.writes, [&](GlobalVariable *written) {
    return footprint.reads.contains(written) && !initializes(initializer, *written) &&
           (written->getName() != initialBlocks || any_of(footprints.usesIn(initializer), updatesOthersBlock));
  });
}

class Scheduler {
public:
  Scheduler(Module &module, Context &context, const Footprints &footprints, const KernelFootprint &kernel)
      : module(module), context(context), footprints(footprints), kernel(kernel), entry(ir::entryOf(module)),
        errnoFlow(module, context.analyses.pointsTo(module)) {}

  void run() {
    for (BasicBlock *block : ReversePostOrderTraversal(&entry))
      for (Instruction &instruction : *block)
        if (const Function *callee = ir::definedCallee(instruction); callee && callee->hasFnAttribute(constructorMark))
          steps.push_back(cast<CallInst>(&instruction));
    for (const CallInst *step : steps) refuseThreadLocals(*step->getCalledFunction());
    for (Function *function : calledFrom(entry, true))
      if (function->hasFnAttribute(localInitializerMark) && isCalledByKernel(*function)) {
        if (errnoFlow.entersInto(*function)) errnoUsers.insert(function);
        if (errnoFlow.leaves(*function)) errnoSetters.insert(function);
      }
    for (Function *function : calledFrom(entry, true)) {
      if (isInitializer(*function)) refusePrints(*function);
      if (function->hasFnAttribute(localInitializerMark)) settleLocal(*function);
    }
    evaluateShared();
    if (abilitiesOf(context.signature.stage).hasWorkgroups) runOnceInEachWorkgroup();
    for (Function *initializer : errnoSetters) errnoFlow.trapIfChangedBy(*initializer);
  }

private:
  Footprint footprintOf(const CallInst *step) const { return footprints.of(*step->getCalledFunction()); }

  /// Whether another invocation, or this one at another time, could find other contents in it.
  bool varies(GlobalVariable *variable) const {
    if (ir::memoryOf(*variable) == Memory::Workgroup) return true;
    if (kernel.writtenAfterRead.contains(variable)) return true;
    // Any other unmarked static that the kernel writes is either refused, or only one invocation's to use.
    const bool isPlain =
        ir::memoryOf(*variable) == Memory::Private && ir::sharingOf(*variable) != ir::Sharing::Invocation;
    return !isPlain && kernel.writes.contains(variable) && ir::guardedBy(*variable).empty();
  }

  /// Whether it has one value in the whole dispatch.
  bool isFixed(Value *value, unsigned depth = 0) const {
    if (isa<Constant>(value)) return !namesThreadLocal(value);
    if (depth == maxDepth) return false;
    if (auto *parameter = dyn_cast<llvm::Argument>(value)) {
      SmallPtrSet<Value *, 2> given;
      for (const CallInst *call : ir::callsOf(*parameter->getParent()))
        given.insert(call->getArgOperand(parameter->getArgNo()));
      return given.size() == 1 && isFixed(*given.begin(), depth + 1);
    }
    auto *instruction = cast<Instruction>(value);
    if (isa<PHINode, AllocaInst>(instruction) || ir::definedCallee(*instruction) || isOfThisInvocation(*instruction))
      return false;
    if (instruction->mayReadOrWriteMemory()) {
      const auto changes = [&](const VariableUse &use) {
        return use.at == instruction && kernel.writes.contains(use.variable);
      };
      if (!isa<LoadInst>(instruction) || any_of(footprints.usesIn(*instruction->getFunction()), changes)) return false;
    }
    return all_of(instruction->operands(), [&](Value *operand) { return isFixed(operand, depth + 1); });
  }

  /// Whether each invocation that runs it gets what the first to come would have left for all.
  bool isSameForAll(Function &initializer, const Footprint &footprint) const {
    const auto isPrivate = [](const GlobalVariable *variable) { return ir::memoryOf(*variable) == Memory::Private; };
    return all_of(initializer.args(),
                  [&](llvm::Argument &parameter) { return !isInput(parameter) || isFixed(&parameter); }) &&
           all_of(footprint.writes, isPrivate) && !mayDifferOnRetry(initializer, footprint, footprints) &&
           none_of(footprint.reads, [&](GlobalVariable *read) { return varies(read); }) &&
           !dependsOnInvocation(initializer, false);
  }

  void refusePrints(Function &initializer) const {
    for (Function *called : calledFrom(initializer, false))
      for (Instruction &instruction : instructions(*called))
        if (printsAndGoesOn(instruction))
          refuseAt(instruction,
                   {"an initializer cannot print, since it does not run just once", "print in the kernel"});
  }

  /// On a CPU that would be the variable of the thread that starts the program, which is no invocation.
  static void refuseThreadLocals(Function &constructor) {
    for (Function *called : calledFrom(constructor, true))
      for (Instruction &instruction : instructions(*called))
        if (any_of(instruction.operand_values(), namesThreadLocal))
          return refuseAt(isa<PHINode>(instruction) ? *instruction.getParent()->getTerminator() : instruction,
                          {"the initializer of a global variable cannot use one that each invocation has for itself",
                           "make both thread_local, or use it in the kernel"});
  }

  /// Makes it one of the constructors, if nothing can tell that it ran so early.
  bool runAtStart(Function &initializer, const Footprint &footprint) {
    const auto isOwn = [&](const GlobalVariable *variable) { return initializes(initializer, *variable); };
    const auto isSettled = [&](GlobalVariable *read) {
      return isOwn(read) || (!kernel.writes.contains(read) && !isSetLater(read));
    };
    const auto isUnused = [](const llvm::Argument &parameter) { return parameter.use_empty(); };
    Function *start = module.getFunction(startMarker);
    if (errnoSetters.contains(&initializer) || mayAskForException(initializer) || !start || !start->hasOneUse() ||
        !initializer.getReturnType()->isVoidTy() || !all_of(initializer.args(), isUnused) ||
        !all_of(footprint.writes, isOwn) || !all_of(footprint.reads, isSettled))
      return false;
    const auto needsIt = [&](CallInst *step) {
      return calledFrom(*step->getCalledFunction(), true).contains(&initializer);
    };
    auto *const place = find_if(steps, needsIt);
    const auto setsWhatItReads = [&](CallInst *step) {
      const Footprint other = footprintOf(step);
      return any_of(footprint.reads, [&](GlobalVariable *read) { return !isOwn(read) && other.writes.contains(read); });
    };
    if (std::any_of(place, steps.end(), setsWhatItReads)) return false;

    IRBuilder<> builder(place != steps.end() ? *place : cast<Instruction>(*start->user_begin()));
    if (DISubprogram *source = entry.getSubprogram())
      builder.SetCurrentDebugLocation(DILocation::get(module.getContext(), source->getLine(), 0, source));
    for (CallInst *call : ir::callsOf(initializer)) call->eraseFromParent();
    SmallVector<Value *> arguments;
    for (const llvm::Argument &parameter : initializer.args())
      arguments.push_back(PoisonValue::get(parameter.getType()));
    CallInst *call = builder.CreateCall(&initializer, arguments);
    call->setCallingConv(initializer.getCallingConv());
    steps.insert(place, call);
    return true;
  }

  bool isSetLater(const GlobalVariable *variable) const {
    return any_of(module, [&](const Function &function) { return initializes(function, *variable); });
  }

  void settleLocal(Function &initializer) {
    const Footprint footprint = narrowed(footprints.of(initializer), initializer);
    const GlobalVariable *variable = module.getNamedGlobal(symbolSetBy(initializer));
    const bool isShared = any_of(footprint.writes, [&](const GlobalVariable *written) {
      return initializes(initializer, *written) && ir::isShared(ir::memoryOf(*written));
    });
    const bool skipsGuard = any_of(kernel.reachedPastGuard,
                                   [&](const GlobalVariable *reached) { return initializes(initializer, *reached); });
    const bool isAlike = !isCalledByKernel(initializer) ||
                         (!errnoUsers.contains(&initializer) &&
                          (isShared ? !dependsOnInvocation(initializer, true) : isSameForAll(initializer, footprint)));
    if (isAlike && (!(isShared || skipsGuard) || runAtStart(initializer, footprint))) return;
    const std::string name = variable ? concat('\'', ir::nameOfStatic(*variable), '\'') : "this static";
    const ir::Unsupported error = {
        concat("the initializer of ", name, " must run once, and it matters which invocation runs it, or when"),
        isAlike ? "give it a constant initializer, and set it in the kernel"
                : "make it thread_local to give each invocation its own, or give it a constant initializer"};
    for (CallInst *call : ir::callsOf(initializer)) refuseAt(*call, error);
  }

  bool isCalledByKernel(Function &initializer) const {
    SetVector<Function *> callers;
    callers.insert(&initializer);
    for (size_t next = 0; next < callers.size(); ++next)
      if (!callers[next]->hasFnAttribute(constructorMark))
        for (CallInst *call : ir::callsOf(*callers[next])) callers.insert(call->getFunction());
    return callers.contains(&entry);
  }

  /// Leaves an error where a step uses a variable that `isMeant`.
  void refuseUse(CallInst &step, function_ref<bool(const VariableUse &)> isMeant,
                 function_ref<ir::Unsupported(const std::string &)> error) const {
    for (const Function *function : calledFrom(*step.getCalledFunction(), true))
      for (const VariableUse &use : footprints.usesIn(*function))
        if (isMeant(use)) return refuseAt(*use.at, error(ir::nameOfStatic(*use.variable)));
  }

  /// No invocation can run these, since the others could not wait for it.
  void evaluateShared() {
    SmallVector<std::pair<CallInst *, CallInst *>> chosen; // each with a step that needs it, last first
    for (CallInst *step : reverse(steps)) {
      const Footprint footprint = footprintOf(step);
      const auto *later =
          find_if(chosen, [&](const auto &other) { return footprint.conflictsWith(footprintOf(other.first)); });
      if (footprint.touches(Memory::Statics))
        chosen.emplace_back(step, step);
      else if (later != chosen.end())
        chosen.emplace_back(step, later->second);
    }
    for (const auto &[step, cause] : reverse(chosen)) {
      if (!evaluateCall(*step)) {
        return refuseUse(
            *cause, [](const VariableUse &use) { return ir::memoryOf(*use.variable) == Memory::Statics; },
            [](const std::string &name) -> ir::Unsupported {
              return {
                  concat("'", name, "' is shared by the dispatch, and this initializer cannot be run at compile time"),
                  "give it a constant initializer, or keep it in a buffer that the host fills"};
            });
      }
      erase(steps, step);
      step->eraseFromParent();
    }
  }

  void runOnceInEachWorkgroup() {
    const auto isInWorkgroup = [](const GlobalVariable *variable) {
      return ir::memoryOf(*variable) == Memory::Workgroup;
    };
    const auto isForOne = [&](const CallInst *step) { return any_of(footprintOf(step).writes, isInWorkgroup); };
    if (none_of(steps, [&](const CallInst *step) { return footprintOf(step).touches(Memory::Workgroup); })) return;
    VariableSet readByAll = kernel.reads;
    for (const CallInst *step : steps)
      if (!isForOne(step)) readByAll.insert_range(footprintOf(step).reads);

    for (CallInst *step : steps) {
      if (!footprintOf(step).touches(Memory::Workgroup)) continue;
      IRBuilder<> builder(step->getNextNode());
      builder.SetCurrentDebugLocation(step->getDebugLoc());
      ir::callOperation(builder, Op::Barrier, builder.getVoidTy());
      if (!isForOne(step)) continue;
      refuseUse(
          *step,
          [&](const VariableUse &use) {
            return use.writes && !isInWorkgroup(use.variable) && readByAll.contains(use.variable);
          },
          [](const std::string &name) -> ir::Unsupported {
            return {concat("this initializes workgroup memory, so one invocation runs it, but each has its own '", name,
                           '\''),
                    concat("put '", name, "' in workgroup memory too, or set it elsewhere")};
          });
      ir::gatherFixedAllocas(entry);
      builder.SetInsertPoint(step);
      Value *isFirst = builder.CreateIsNull(Grid(builder, context).localIndex());
      step->moveBefore(SplitBlockAndInsertIfThen(isFirst, step->getIterator(), false)->getIterator());
    }
  }

  Module &module;
  Context &context;
  const Footprints &footprints;
  const KernelFootprint &kernel;
  Function &entry;
  const ErrnoFlow errnoFlow;
  SetVector<Function *> errnoUsers, errnoSetters; ///< local initializers that it enters into, and leaves
  SmallVector<CallInst *> steps;                  ///< the calls that the entry point starts with, in order
};

} // namespace

bool initializes(const Function &initializer, const GlobalVariable &variable) {
  if (!initializer.hasFnAttribute(localInitializerMark)) return false;
  const StringRef symbol = symbolSetBy(initializer);
  return variable.getName() == symbol || variable.getName().starts_with(concat("_ZGR", symbol.drop_front(2).str()));
}

void scheduleInitializers(Module &module, Context &context, const Footprints &footprints,
                          const KernelFootprint &kernel) {
  Scheduler(module, context, footprints, kernel).run();
}

} // namespace unpoint::lower
