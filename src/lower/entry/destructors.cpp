#include "lower/entry/destructors.h"

#include "ir/calls.h"
#include "ir/library.h"
#include "ir/unwinding.h"
#include "lower/optimize.h"
#include "lower/prints/reports.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// Where the code calls through a pointer, if some function that it may so reach prints or stops.
std::optional<SourcePosition> findIndirectReport(const ir::GlobalSet &code, const ir::GlobalSet &program) {
  const auto functionsIn = [](const ir::GlobalSet &globals) {
    return map_range(make_filter_range(globals, IsaPred<Function>), CastTo<Function>);
  };
  for (const Function *function : functionsIn(code)) {
    for (const Instruction &instruction : instructions(*function)) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      if (!call || !call->isIndirectCall() || !isInUsersCode(*call)) continue;
      ir::GlobalSet callees;
      for (const Function *callee : functionsIn(program))
        if (callee->getFunctionType() == call->getFunctionType() && callee->hasAddressTaken())
          ir::addReachable(*callee, callees);
      if (findReport(callees)) return ir::positionOf(call->getDebugLoc());
    }
  }
  return std::nullopt;
}

void warnOfExitFunctions(Module &module, Diagnostics &diagnostics) {
  std::optional<ir::GlobalSet> reached;
  std::set<SourcePosition> places;
  for (const StringRef name : {"__cxa_atexit", "atexit", "at_quick_exit"}) {
    Function *registration = module.getFunction(name);
    if (!registration || !registration->isDeclaration()) continue;
    if (!reached) ir::addReachable(ir::entryOf(module), reached.emplace());
    for (const CallInst *call : ir::callsOf(*registration)) {
      if (call->arg_empty() || !reached->contains(call->getFunction())) continue;
      ir::GlobalSet code;
      if (const auto *handler = dyn_cast<GlobalValue>(call->getArgOperand(0))) ir::addReachable(*handler, code);
      std::optional<SourcePosition> report = findReport(code);
      if (!report) report = findIndirectReport(code, *reached);
      if (report)
        places.insert(*report);
      else if (name != "__cxa_atexit" && isInUsersCode(*call))
        places.insert(ir::positionOf(call->getDebugLoc()));
    }
  }
  for (const SourcePosition &place : places)
    diagnostics.warning(place, "what this leaves for the end of the program is never run, since no kernel ends it");
}

} // namespace

bool callDestructors(Module &module, Context &context) {
  warnOfExitFunctions(module, context.diagnostics);
  const Function *registration = module.getFunction("__cxa_thread_atexit");
  if (!registration || !registration->isDeclaration()) return false;
  Function &entry = ir::entryOf(module);
  ir::GlobalSet reached;
  ir::addReachable(entry, reached);
  if (!reached.contains(registration)) return false;

  Type *word = Type::getInt32Ty(module.getContext());
  const FunctionCallee exit =
      module.getOrInsertFunction("__unpoint_thread_exit", Type::getVoidTy(module.getContext()), word);
  GlobalVariable *isQuick = module.getNamedGlobal((ir::unwindingPrefix + ir::quickExitWord).str());
  for (BasicBlock &block : entry)
    if (isa<ReturnInst>(block.getTerminator())) {
      IRBuilder<> builder(block.getTerminator());
      builder.CreateCall(exit, isQuick ? builder.CreateLoad(word, isQuick) : cast<Value>(builder.getInt32(0)));
    }
  ir::linkLibrary(module, "lib/thread_exit.bc");
  return true;
}

} // namespace unpoint::lower
