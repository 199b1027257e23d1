#include "lower/statics/error_state.h"

#include "ir/calls.h"
#include "ir/markers.h"
#include "ir/reachable.h"
#include "ir/reconvergence.h"
#include "ir/unwinding.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

void trapIf(Value *condition, IRBuilder<> &builder, StringRef message) {
  const DebugLoc position = builder.getCurrentDebugLocation();
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(condition, builder.GetInsertPoint(), true));
  builder.SetCurrentDebugLocation(position);
  ir::markTrap(builder, message);
}

bool countsFlights(const Instruction &instruction) {
  return ir::callsMarker(instruction, "_ZSt19uncaught_exceptionsv") ||
         ir::callsMarker(instruction, "_ZSt18uncaught_exceptionv");
}

/// Whether it takes the exception of a handler that is not in its own function.
bool takesOuterException(Instruction &instruction) {
  if (!ir::callsMarker(instruction, "__cxa_rethrow") && !ir::callsMarker(instruction, "_ZSt17current_exceptionv"))
    return false;
  const DominatorTree dominators(*instruction.getFunction());
  return none_of(instructions(*instruction.getFunction()), [&](const Instruction &other) {
    return ir::callsMarker(other, "__cxa_begin_catch") && dominators.dominates(&other, &instruction);
  });
}

} // namespace

bool usesEarlierErrno(Function &initializer) {
  const auto accessesErrno = [](const Value *value) {
    const Value *pointer = getLoadStorePointerOperand(value);
    return pointer && ir::isErrno(*pointer);
  };
  const auto accesses = to_vector(make_filter_range(make_pointer_range(instructions(initializer)), accessesErrno));
  if (accesses.empty()) return false;
  const DominatorTree dominators(initializer);
  SetVector<const Value *> earlier;
  for (const Instruction *load : make_filter_range(accesses, IsaPred<LoadInst>))
    if (none_of(accesses, [&](const Instruction *it) { return isa<StoreInst>(it) && dominators.dominates(it, load); }))
      earlier.insert(load);
  for (size_t next = 0; next < earlier.size(); ++next)
    for (const User *user : earlier[next]->users()) {
      if (isa<PHINode, SelectInst>(user))
        earlier.insert(user);
      else if (!accessesErrno(user))
        return true;
    }
  return false;
}

void trapIfErrnoChanges(Function &initializer) {
  ir::GlobalSet reached;
  ir::addReachable(initializer, reached);
  for (GlobalVariable &variable : initializer.getParent()->globals()) {
    const auto readsElsewhere = [&](const User *user) {
      return !isa<Instruction>(user) ||
             (!isa<StoreInst>(user) && cast<Instruction>(user)->getFunction() != &initializer);
    };
    if (!ir::isErrno(variable) || !reached.contains(&variable) || none_of(variable.users(), readsElsewhere)) continue;
    for (CallInst *call : ir::callsOf(initializer)) {
      IRBuilder<> builder(call);
      Value *before = builder.CreateLoad(variable.getValueType(), &variable);
      builder.SetInsertPoint(call->getParent(), std::next(call->getIterator()));
      builder.SetCurrentDebugLocation(call->getDebugLoc());
      trapIf(builder.CreateICmpNE(builder.CreateLoad(variable.getValueType(), &variable), before), builder,
             "this initializer changed errno, which only the first invocation to come should see; restore errno in it");
    }
  }
}

void trapIfExceptionShows(BasicBlock &start, const DebugLoc &position) {
  Module &module = *start.getModule();
  GlobalVariable *flights = module.getNamedGlobal("__unpoint_unwinding_flights");
  GlobalVariable *catches = module.getNamedGlobal("__unpoint_unwinding_catches");
  if (!flights && !catches) return;
  SmallVector<BasicBlock *> blocks;
  DominatorTree(*start.getParent()).getDescendants(&start, blocks);
  ir::GlobalSet reached;
  for (BasicBlock *block : blocks)
    for (Instruction &instruction : *block)
      for (Value *operand : instruction.operand_values())
        if (auto *constant = dyn_cast<Constant>(operand))
          ir::forEachGlobalIn(*constant, [&](const GlobalValue &global) { ir::addReachable(global, reached); });
  for (Function &function : module)
    if (reached.contains(&function)) append_range(blocks, make_pointer_range(function));
  const auto check = [&](GlobalVariable *count, function_ref<bool(Instruction &)> asks) {
    if (!count || none_of(blocks, [&](BasicBlock *block) { return any_of(*block, asks); })) return;
    IRBuilder<> builder(&start, start.getFirstInsertionPt());
    builder.SetCurrentDebugLocation(position);
    trapIf(
        builder.CreateIsNotNull(builder.CreateLoad(count->getValueType(), count)), builder,
        "this initializer may ask for this invocation's exception, but all share its static; make that thread_local");
  };
  check(flights, countsFlights);
  check(catches, takesOuterException);
}

} // namespace unpoint::lower
