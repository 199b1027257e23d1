#include "lower/statics/hold.h"

#include "ir/calls.h"
#include "ir/locals.h"
#include "ir/markers.h"
#include "ir/memory.h"
#include "ir/operations.h"
#include "ir/program_order.h"
#include "ir/reachable.h"
#include "lower/analysis/llvm_analyses.h"
#include "lower/analysis/persistence.h"
#include "lower/growth/inline_deeply.h"
#include "lower/optimize.h"
#include "lower/prints/mark_prints.h"
#include "lower/statics/marks.h"
#include "lower/statics/outer_exceptions.h"
#include "lower/statics/refusals.h"

#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>
#include <llvm/Transforms/Utils/GlobalStatus.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral heldList = "llvm.used";

bool mayBeWritten(const GlobalVariable &variable) {
  GlobalStatus status;
  return GlobalStatus::analyzeGlobal(&variable, status) || status.StoredType != GlobalStatus::NotStored;
}

/// The block that runs if the guard that `test` loads is still zero.
BasicBlock *blockGuardedBy(LoadInst &test) {
  const auto *branch = dyn_cast<BranchInst>(test.getParent()->getTerminator());
  const auto *isZero = branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
  const bool matches = isZero && isZero->getPredicate() == ICmpInst::ICMP_EQ && isZero->getOperand(0) == &test;
  return matches && branch->getSuccessor(0)->getSinglePredecessor() ? branch->getSuccessor(0) : nullptr;
}

/// That of a local static, whose symbol is `_ZZ...`.
bool isGuard(const Value *value) { return isa<GlobalVariable>(value) && ir::guardedBy(*value).starts_with("Z"); }

bool testsGuard(Function &function) {
  return any_of(instructions(function),
                [](const Instruction &it) { return isa<LoadInst>(it) && isGuard(it.getOperand(0)); });
}

/// So that the initializer takes values, and not the addresses of its function's variables.
void takeLocalsApart(BasicBlock &start) {
  Function &function = *start.getParent();
  SmallVector<BasicBlock *> blocks;
  DominatorTree(function).getDescendants(&start, blocks);
  SmallVector<CallBase *, 0> calls;
  for (BasicBlock *block : blocks)
    for (Instruction &instruction : *block)
      if (auto *call = dyn_cast<CallInst>(&instruction)) calls.push_back(call);
  inlineDeeply(*function.getParent(), std::move(calls), testsGuard);
  runLlvmPass(function, SROAPass(SROAOptions::PreserveCFG));
}

/// Whether the code after a guarded block can tell from its locals that the block ran.
bool setsLocals(BasicBlock &test, BasicBlock &start) {
  BasicBlock *join = test.getTerminator()->getSuccessor(1);
  const DominatorTree dominators(*test.getParent());
  return any_of(join->phis(), [&](const PHINode &local) {
    const Value *skipped = local.getIncomingValueForBlock(&test);
    return !local.use_empty() && !isa<UndefValue>(skipped) && any_of(local.incoming_values(), [&](const Use &input) {
      return input != skipped && dominators.dominates(&start, local.getIncomingBlock(input));
    });
  });
}

bool isNamedPastGuard(Value &address, ArrayRef<LoadInst *> tests, std::map<Function *, DominatorTree> &dominators) {
  return any_of(address.users(), [&](User *user) {
    if (isa<ConstantExpr>(user)) return isNamedPastGuard(*user, tests, dominators);
    auto *use = dyn_cast<Instruction>(user);
    return !use || none_of(tests, [&](LoadInst *test) {
      Function *function = test->getFunction();
      return function == use->getFunction() &&
             dominators.try_emplace(function, *function).first->second.dominates(test, use);
    });
  });
}

/// Moves what a guard protects into a function, all but the setting of the guard.
bool outlineInitializer(LoadInst &test, GlobalVariable &guard) {
  Function &function = *test.getFunction();
  BasicBlock *start = blockGuardedBy(test);
  if (!start) return false;
  DominatorTree dominators(function);
  SmallVector<BasicBlock *> ends; // which an initializer that throws does not reach
  for (User *user : guard.users())
    if (auto *set = dyn_cast<StoreInst>(user);
        set && set->getFunction() == &function && dominators.dominates(start, set->getParent()))
      ends.push_back(SplitBlock(set->getParent(), set, &dominators));
  SmallVector<BasicBlock *> blocks;
  dominators.getDescendants(start, blocks);
  erase_if(blocks, [&](const BasicBlock *block) {
    return any_of(ends, [&](const BasicBlock *end) { return dominators.dominates(end, block); });
  });
  for (BasicBlock *block : blocks) {
    // A temporary without lifetime markers is as much the initializer's own as one with them.
    for (Instruction &instruction : *block)
      for (Value *operand : instruction.operand_values())
        if (auto *local = dyn_cast<AllocaInst>(operand); local && local->isStaticAlloca())
          if (all_of(local->users(),
                     [&](User *user) { return is_contained(blocks, cast<Instruction>(user)->getParent()); }))
            local->moveBefore(start->begin());
  }
  CodeExtractor extractor(blocks, &dominators, false, nullptr, nullptr, nullptr, false, true, nullptr, "initializer");
  SetVector<Value *> inputs, outputs;
  Function *initializer = extractor.extractCodeRegion(CodeExtractorAnalysisCache(function), inputs, outputs);
  if (!initializer) return false;
  for (llvm::Argument &output : drop_begin(initializer->args(), inputs.size()))
    output.addAttr(Attribute::get(function.getContext(), initializerResultMark));
  for (Instruction &instruction : make_early_inc_range(instructions(*initializer)))
    if (isa<AllocaInst>(instruction) && isa<Constant>(instruction.getOperand(0)))
      instruction.moveBefore(initializer->getEntryBlock().begin());
  if (test.getDebugLoc()) ir::callsOf(*initializer).front()->setDebugLoc(test.getDebugLoc());
  initializer->removeFnAttr(Attribute::AlwaysInline);
  initializer->addFnAttr(localInitializerMark, ("_Z" + ir::guardedBy(guard)).str());
  return true;
}

/// Each invocation has its own guards, so it needs none of the locking that IR from a CPU's compiler has.
void dropGuardLocks(Module &module) {
  for (const StringRef name : {"__cxa_guard_acquire", "__cxa_guard_release", "__cxa_guard_abort"}) {
    Function *function = module.getFunction(name);
    if (!function || !function->isDeclaration()) continue;
    for (CallInst *call : ir::callsOf(*function)) {
      if (call->arg_size() != 1 || !isGuard(call->getArgOperand(0))) continue;
      IRBuilder<> builder(call);
      for (User *user : call->getArgOperand(0)->users())
        if (auto *test = dyn_cast<LoadInst>(user)) test->setAtomic(AtomicOrdering::NotAtomic);
      if (name.ends_with("release")) builder.CreateStore(builder.getInt8(1), call->getArgOperand(0));
      if (call->getType()->isIntegerTy()) call->replaceAllUsesWith(ConstantInt::get(call->getType(), 1));
      BasicBlock *block = call->getParent();
      call->eraseFromParent();
      SimplifyInstructionsInBlock(block);
      ConstantFoldTerminator(block);
    }
  }
}

void outlineLocalInitializers(Module &module) {
  dropGuardLocks(module);
  SmallVector<LoadInst *> tests;
  std::map<Function *, DominatorTree> dominators;
  for (GlobalVariable &guard : module.globals()) {
    if (!isGuard(&guard) || ir::sharingOf(guard) == ir::Sharing::Invocation) continue;
    ir::setSharing(guard, ir::Sharing::Invocation);
    const size_t ofOthers = tests.size();
    for (User *user : guard.users())
      if (auto *test = dyn_cast<LoadInst>(user)) tests.push_back(test);
    GlobalVariable *variable = module.getNamedGlobal(("_Z" + ir::guardedBy(guard)).str());
    if (variable && isNamedPastGuard(*variable, ArrayRef(tests).drop_front(ofOthers), dominators))
      variable->addAttribute(namedPastGuardMark);
  }
  for (LoadInst *test : tests)
    if (BasicBlock *start = blockGuardedBy(*test)) trapIfExceptionShows(*start, test->getDebugLoc());
  for (LoadInst *test : tests)
    if (BasicBlock *start = blockGuardedBy(*test)) takeLocalsApart(*start);
  for (LoadInst *test : tests) {
    if (BasicBlock *start = blockGuardedBy(*test); start && setsLocals(*test->getParent(), *start))
      refuseAt(*test, {"this initializer sets a local variable, which only the first invocation to come would see",
                       "make the static thread_local, or choose that invocation with an atomic"});
    if (outlineInitializer(*test, *cast<GlobalVariable>(test->getPointerOperand()))) continue;
    IRBuilder<> builder(test);
    ir::markUnsupported(builder, {"cannot tell how this static is initialized", "give it a constant initializer"});
  }
}

void markBefore(Instruction &instruction, StringRef name) {
  IRBuilder<> builder(&instruction);
  CallInst *marker = builder.CreateCall(instruction.getModule()->getOrInsertFunction(name, builder.getVoidTy()));
  marker->setDoesNotThrow();
  marker->setCannotMerge();
}

void markStart(Function &entry) {
  ir::gatherFixedAllocas(entry);
  Instruction *start = &*entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  while (ir::definedCallee(*start) && ir::definedCallee(*start)->hasFnAttribute(constructorMark))
    start = start->getNextNode();
  markBefore(*start, startMarker);
}

bool markBarriersOf(Module &module, StringRef symbol, Op op, StringRef markerName) {
  const Function *barrier = module.getFunction(symbol);
  const bool mayBeIndirect = barrier && barrier->hasAddressTaken();
  bool found = false;
  for (CallInst *call : ir::instructionsOf<CallInst>(module)) {
    if (!ir::callsMarker(*call, symbol) && ir::operationCalledBy(*call) != op &&
        !(mayBeIndirect && call->isIndirectCall()))
      continue;
    // A call that may be no barrier cannot be counted as one.
    const StringRef name = call->isIndirectCall() ? StringRef(subgroupBarrierMarker) : markerName;
    markBefore(*call, name);
    found = true;
  }
  return found;
}

/// Whether it would show that each invocation runs the constructors, if they reached this.
bool showsConstructors(const GlobalValue *global) {
  return ir::memoryOf(*global) == ir::Memory::Workgroup || global->getName().starts_with(printMarkerPrefix);
}

} // namespace

bool holdStatics(Module &module, Context &context) {
  const bool isPersistent = context.specialization.isPersistent; // then another launch may write any
  ir::GlobalSet ofConstructors;
  for (const Function &function : module)
    if (function.hasFnAttribute(constructorMark)) ir::addReachable(function, ofConstructors);
  outlineLocalInitializers(module);
  SmallVector<GlobalValue *> statics;
  bool mayShare = false;
  for (GlobalVariable &variable : module.globals()) {
    if (!isStatic(variable) || variable.use_empty() || (!isPersistent && !mayBeWritten(variable))) continue;
    if (isPersistent && ir::sharingOf(variable) == ir::Sharing::Dispatch) variable.addAttribute(persistentMark);
    statics.push_back(&variable);
    mayShare |= ir::sharingOf(variable) == ir::Sharing::Dispatch;
  }
  bool mayOrder = false;
  if (!statics.empty()) {
    for (const Instruction *instruction : ir::instructionsOf<Instruction>(module)) {
      mayShare |= instruction->isAtomic() || instruction->isVolatile();
      mayOrder |= isStrongerThanMonotonic(ir::orderingOf(*instruction));
    }
    mayOrder |= markBarriersOf(module, "unpoint_barrier", Op::Barrier, workgroupBarrierMarker);
    mayOrder |= markBarriersOf(module, "unpoint_subgroup_barrier", Op::SubgroupBarrier, subgroupBarrierMarker);
  }

  const bool hasLocalInitializer =
      any_of(module, [](const Function &function) { return function.hasFnAttribute(localInitializerMark); });
  const bool holdsStatics =
      mayOrder || hasLocalInitializer || any_of(ofConstructors, namesThreadLocal) || (isPersistent && !statics.empty());
  const bool keepsInitializers = mayShare || holdsStatics || any_of(ofConstructors, showsConstructors);
  for (Function &function : module) {
    if (!isInitializer(function)) continue;
    if (keepsInitializers) {
      function.removeFnAttr(Attribute::AlwaysInline);
      function.addFnAttr(Attribute::NoInline);
    } else {
      function.removeFnAttr(constructorMark);
    }
  }
  if (hasLocalInitializer) markStart(ir::entryOf(module));
  // Or a constructor's store to one might be passed on to its readers, and vanish.
  for (GlobalVariable &variable : module.globals())
    if (ofConstructors.contains(&variable) && namesThreadLocal(&variable)) statics.push_back(&variable);
  if (holdsStatics) appendToUsed(module, statics);
  return keepsInitializers;
}

bool releaseStatics(Module &module, Context & /*context*/) {
  bool wasHeld = false;
  if (GlobalVariable *list = module.getNamedGlobal(heldList)) {
    list->eraseFromParent();
    wasHeld = true;
  }
  for (const StringRef name : {startMarker, workgroupBarrierMarker, subgroupBarrierMarker})
    if (Function *marker = module.getFunction(name))
      for (CallInst *call : ir::callsOf(*marker)) {
        call->eraseFromParent();
        wasHeld = true;
      }
  for (Function &function : module) {
    if (!isInitializer(function)) continue;
    function.removeFnAttr(Attribute::NoInline);
    function.removeFnAttr(constructorMark);
    function.removeFnAttr(localInitializerMark);
    wasHeld = true;
  }
  return wasHeld;
}

} // namespace unpoint::lower
