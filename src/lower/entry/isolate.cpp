#include "lower/entry/isolate.h"

#include "ir/prune.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral constructorList = "llvm.global_ctors";

/// Tells LLVM that 32 bits is the only width the machine has, so that it narrows arithmetic and never widens it.
void useWordRegisters(Module &module) {
  SmallVector<StringRef> parts;
  StringRef(module.getDataLayoutStr()).split(parts, '-', -1, false);
  erase_if(parts, [](StringRef part) { return part.starts_with("n"); });
  parts.push_back("n32");
  module.setDataLayout(join(parts, "-"));
}

} // namespace

void isolateEntry(Module &module, StringRef function) {
  ir::prune(module, ir::rootsOf(module, function));
  for (GlobalObject &global : module.global_objects()) {
    global.setComdat(nullptr);
    if (global.isDeclaration() || global.getName() == constructorList) continue;
    global.setLinkage(global.getName() == function ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage);
  }
  useWordRegisters(module);
}

} // namespace unpoint::lower
