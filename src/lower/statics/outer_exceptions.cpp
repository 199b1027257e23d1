#include "lower/statics/outer_exceptions.h"

#include "ir/markers.h"
#include "ir/reachable.h"
#include "ir/reconvergence.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral message =
    "this initializer may ask for this invocation's exception, but all share its static; make that thread_local";

bool countsFlights(const Instruction &instruction) {
  return ir::callsMarker(instruction, "_ZSt19uncaught_exceptionsv") ||
         ir::callsMarker(instruction, "_ZSt18uncaught_exceptionv");
}

/// Whether it may take the exception of a handler that is neither in the initializer nor in its own function.
bool takesOuterException(Instruction &instruction, const BasicBlock &start) {
  if (!ir::callsMarker(instruction, "__cxa_rethrow") && !ir::callsMarker(instruction, "_ZSt17current_exceptionv"))
    return false;
  Function &function = *instruction.getFunction();
  const DominatorTree dominators(function);
  const auto isItsHandler = [&](Instruction &begin) {
    if (!ir::callsMarker(begin, "__cxa_begin_catch") || !dominators.dominates(&begin, &instruction) ||
        (start.getParent() == &function && !dominators.dominates(&start, begin.getParent())))
      return false;
    const SmallPtrSet<BasicBlock *, 1> again = {begin.getParent()};
    return none_of(instructions(function), [&](const Instruction &end) {
      if (!ir::callsMarker(end, "__cxa_end_catch") || !dominators.dominates(&begin, &end)) return false;
      return end.getParent() == begin.getParent() ||
             (instruction.getParent() != begin.getParent() && isPotentiallyReachable(&end, &instruction, &again));
    });
  };
  return none_of(instructions(function), isItsHandler);
}

} // namespace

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
  SmallVector<GlobalVariable *, 2> counts;
  const auto asks = [&](const auto &test) { return any_of(blocks, [&](BasicBlock *it) { return any_of(*it, test); }); };
  if (flights && asks(countsFlights)) counts.push_back(flights);
  if (catches && asks([&](Instruction &it) { return takesOuterException(it, start); })) counts.push_back(catches);
  for (GlobalVariable *count : counts) {
    IRBuilder<> builder(&start, start.getFirstInsertionPt());
    builder.SetCurrentDebugLocation(position);
    ir::markTrapIf(builder, builder.CreateIsNotNull(builder.CreateLoad(count->getValueType(), count)), message);
  }
}

bool mayAskForException(const Function &initializer) {
  return any_of(instructions(initializer), [](const Instruction &it) { return ir::trapMessageAt(it) == message; });
}

} // namespace unpoint::lower
