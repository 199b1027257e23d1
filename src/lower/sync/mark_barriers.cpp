#include "lower/sync/mark_barriers.h"

#include "core/subgroups.h"
#include "ir/calls.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "ir/reconvergence.h"
#include "lower/textures/gradients.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

SetVector<Function *> synchronizingFunctions(Module &module, ArrayRef<CallInst *> calls) {
  SmallVector<Function *> roots;
  for (Function &function : module)
    if (const std::optional<Op> op = ir::operationOf(function); op && involvesOthers(*op)) roots.push_back(&function);
  SetVector<Function *> direct = ir::withCallers(roots);
  if (none_of(direct, [](const Function *function) { return function->hasAddressTaken(); })) return direct;
  for (CallInst *call : calls)
    if (!call->getCalledFunction()) roots.push_back(call->getFunction());
  return ir::withCallers(roots);
}

bool touchesNoMemory(const Function *function) {
  const std::optional<Op> op = function ? ir::operationOf(*function) : std::nullopt;
  return op && isLaneExchange(*op);
}

/// Other invocations read and write memory while a function waits, whatever its attributes say.
AttributeList withoutExclusiveMemory(LLVMContext &llvm, AttributeList attributes) {
  constexpr Attribute::AttrKind untrue[] = {Attribute::NoAlias,  Attribute::NoSync,   Attribute::NoCallback,
                                            Attribute::Memory,   Attribute::ReadOnly, Attribute::ReadNone,
                                            Attribute::WriteOnly};
  return ir::withoutAttributes(llvm, attributes, untrue).addFnAttribute(llvm, Attribute::Convergent);
}

/// Unlike a barrier, a derivative says nothing about memory.
void markDerivatives(Module &module, ArrayRef<CallInst *> calls) {
  const SetVector<Function *> deriving = derivingFunctions(module);
  for (Function *function : deriving) function->setConvergent();
  if (none_of(deriving, [](const Function *function) { return function->hasAddressTaken(); })) return;
  SmallVector<Function *> callers;
  for (CallInst *call : calls) {
    if (call->getCalledFunction()) continue;
    call->setConvergent();
    callers.push_back(call->getFunction());
  }
  for (Function *function : ir::withCallers(callers)) function->setConvergent();
}

} // namespace

bool markBarriers(Module &module, Context & /*context*/) {
  LLVMContext &llvm = module.getContext();
  const std::vector<CallInst *> calls = ir::instructionsOf<CallInst>(module);
  const SetVector<Function *> synchronizing = synchronizingFunctions(module, calls);
  for (Function &function : module)
    if (!function.isIntrinsic() && !synchronizing.contains(&function) && function.getName() != ir::reconvergenceMarker)
      function.setNotConvergent();
  for (Function *function : synchronizing) {
    if (touchesNoMemory(function)) continue;
    function->setAttributes(withoutExclusiveMemory(llvm, function->getAttributes()));
    for (Instruction &instruction : instructions(*function)) {
      instruction.setMetadata(LLVMContext::MD_noalias, nullptr);
      instruction.setMetadata(LLVMContext::MD_alias_scope, nullptr);
    }
  }
  for (CallInst *call : calls) {
    Function *callee = call->getCalledFunction();
    if (touchesNoMemory(callee)) continue;
    if (synchronizing.contains(callee ? callee : call->getFunction()))
      call->setAttributes(withoutExclusiveMemory(llvm, call->getAttributes()));
    else
      call->setNotConvergent();
  }
  markDerivatives(module, calls);
  return true;
}

} // namespace unpoint::lower
