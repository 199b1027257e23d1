#include "ir/reachable.h"

#include "core/diagnostics.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace unpoint::ir {

void forEachGlobalIn(const Constant &constant, function_ref<void(const GlobalValue &)> visit) {
  if (isa<ConstantData>(constant)) return;
  SmallSetVector<const Constant *, 8> parts;
  parts.insert(&constant);
  for (size_t next = 0; next < parts.size(); ++next) {
    if (const auto *global = dyn_cast<GlobalValue>(parts[next])) {
      visit(*global);
      continue;
    }
    for (const Value *operand : parts[next]->operand_values())
      if (isa<Constant>(operand) && !isa<ConstantData>(operand)) parts.insert(cast<Constant>(operand));
  }
}

void addReachable(const GlobalValue &root, GlobalSet &set) {
  const auto addOperands = [&](const User &user) {
    for (const Value *operand : user.operand_values())
      if (const auto *constant = dyn_cast_or_null<Constant>(operand))
        forEachGlobalIn(*constant, [&](const GlobalValue &global) { set.insert(&global); });
  };
  size_t next = set.size();
  for (set.insert(&root); next < set.size(); ++next) {
    addOperands(*set[next]);
    if (const auto *function = dyn_cast<Function>(set[next]))
      for (const Instruction &instruction : instructions(*function)) addOperands(instruction);
  }
}

Function &entryOf(Module &module) {
  for (Function &function : module)
    if (!function.isDeclaration() && !function.hasLocalLinkage()) return function;
  internalError("the module has no entry point");
}

std::vector<Function *> calleesFirst(Module &module) {
  std::vector<Function *> order;
  CallGraph graph(module);
  for (auto cycle = scc_begin(&graph); !cycle.isAtEnd(); ++cycle)
    for (const CallGraphNode *node : *cycle)
      if (node->getFunction() && !node->getFunction()->isDeclaration()) order.push_back(node->getFunction());
  return order;
}

SetVector<Function *> withCallers(ArrayRef<Function *> functions) {
  SetVector<Function *> set(functions.begin(), functions.end());
  for (size_t next = 0; next < set.size(); ++next)
    for (User *user : set[next]->users())
      if (auto *call = dyn_cast<CallBase>(user)) set.insert(call->getFunction());
  return set;
}

} // namespace unpoint::ir
