#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

namespace unpoint::ir {

using GlobalSet = llvm::SetVector<const llvm::GlobalValue *>;

/// Adds `root` to the set, with every global that it mentions, directly or not.
void addReachable(const llvm::GlobalValue &root, GlobalSet &set);

/// Calls `visit` for each global in a constant, which may be one itself.
void forEachGlobalIn(const llvm::Constant &constant, llvm::function_ref<void(const llvm::GlobalValue &)> visit);

/// The module's one function that is defined and not internal.
llvm::Function &entryOf(llvm::Module &module);

/// The defined functions, each after those that it calls unless they call it back.
std::vector<llvm::Function *> calleesFirst(llvm::Module &module);

/// `functions`, and all that call one of them, directly or not.
llvm::SetVector<llvm::Function *> withCallers(llvm::ArrayRef<llvm::Function *> functions);

/// The instructions of one class, in a list that stays valid while the module changes.
template <class Kind> std::vector<Kind *> instructionsOf(llvm::Module &module) {
  std::vector<Kind *> found;
  for (llvm::Function &function : module)
    for (llvm::BasicBlock &block : function)
      for (llvm::Instruction &instruction : block)
        if (auto *match = llvm::dyn_cast<Kind>(&instruction)) found.push_back(match);
  return found;
}

} // namespace unpoint::ir
