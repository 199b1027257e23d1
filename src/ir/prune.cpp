#include "ir/prune.h"

#include "ir/known_addresses.h"
#include "ir/reachable.h"

using namespace llvm;

namespace unpoint::ir {

std::vector<const GlobalValue *> rootsOf(const Module &module, ArrayRef<StringRef> functions) {
  std::vector<const GlobalValue *> roots;
  for (const StringRef name : functions) {
    roots.push_back(module.getNamedValue(name));
    if (const auto *kernel = dyn_cast_if_present<Function>(roots.back());
        kernel && kernel->hasFnAttribute(knownAddresses))
      roots.push_back(module.getNamedGlobal(knownAddresses));
  }
  roots.push_back(module.getNamedGlobal("llvm.global_ctors"));
  std::erase(roots, nullptr);
  return roots;
}

void prune(Module &module, ArrayRef<const GlobalValue *> roots) {
  GlobalSet kept;
  for (const GlobalValue *root : roots) addReachable(*root, kept);
  SmallVector<GlobalValue *> dead;
  for (GlobalValue &global : module.global_values())
    if (!kept.contains(&global)) dead.push_back(&global);
  for (GlobalValue *global : dead) {
    if (auto *function = dyn_cast<Function>(global))
      function->dropAllReferences();
    else
      global->dropAllReferences();
  }
  for (GlobalValue *global : dead) {
    global->replaceAllUsesWith(PoisonValue::get(global->getType()));
    global->eraseFromParent();
  }
}

} // namespace unpoint::ir
