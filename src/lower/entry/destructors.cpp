#include "lower/entry/destructors.h"

#include "ir/library.h"
#include "ir/reachable.h"
#include "lower/optimize.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace unpoint::lower {

bool callDestructors(Module &module, Context & /*context*/) {
  const Function *registration = module.getFunction("__cxa_thread_atexit");
  if (!registration || !registration->isDeclaration()) return false;
  Function &entry = ir::entryOf(module);
  ir::GlobalSet reached;
  ir::addReachable(entry, reached);
  if (!reached.contains(registration)) return false;

  const FunctionCallee exit = module.getOrInsertFunction("__unpoint_thread_exit", Type::getVoidTy(module.getContext()));
  for (BasicBlock &block : entry)
    if (isa<ReturnInst>(block.getTerminator())) IRBuilder<>(block.getTerminator()).CreateCall(exit);
  ir::linkLibrary(module, "lib/thread_exit.bc");
  return true;
}

} // namespace unpoint::lower
