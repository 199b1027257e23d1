#include "lower/entry/isolate.h"

#include "ir/reachable.h"

#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral constructorList = "llvm.global_ctors";

ir::GlobalSet reachableFrom(const Module &module, StringRef function) {
  ir::GlobalSet reachable;
  ir::addReachable(*module.getFunction(function), reachable);
  if (const GlobalVariable *constructors = module.getNamedGlobal(constructorList))
    ir::addReachable(*constructors, reachable);
  return reachable;
}

void eraseAllBut(Module &module, const ir::GlobalSet &kept) {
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

/// Tells LLVM that 32 bits is the only width the machine has, so that it narrows arithmetic and never widens it.
void useWordRegisters(Module &module) {
  SmallVector<StringRef> parts;
  StringRef(module.getDataLayoutStr()).split(parts, '-', -1, false);
  erase_if(parts, [](StringRef part) { return part.starts_with("n"); });
  parts.push_back("n32");
  module.setDataLayout(join(parts, "-"));
}

} // namespace

std::unique_ptr<Module> copyReachable(const Module &module, StringRef function) {
  const ir::GlobalSet reachable = reachableFrom(module, function);
  ValueToValueMapTy copies;
  return CloneModule(module, copies, [&](const GlobalValue *global) { return reachable.contains(global); });
}

void isolateEntry(Module &module, StringRef function) {
  eraseAllBut(module, reachableFrom(module, function));
  for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  for (GlobalObject &global : module.global_objects()) {
    global.setComdat(nullptr);
    if (global.isDeclaration() || global.getName() == constructorList) continue;
    global.setLinkage(global.getName() == function ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage);
  }
  useWordRegisters(module);
}

} // namespace unpoint::lower
