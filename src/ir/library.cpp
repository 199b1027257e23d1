#include "ir/library.h"

#include "core/diagnostics.h"
#include "core/resources.h"
#include "ir/shards.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace llvm;

namespace unpoint::ir {
namespace {

void linkNeeded(Linker &linker, Module &module, StringRef resource) {
  const std::string path = resourcePath(resource);
  auto file = MemoryBuffer::getFile(path, false, false);
  if (!file) internalError("cannot read ", path, ": ", file.getError().message());
  auto library = getOwningLazyBitcodeModule(std::move(*file), module.getContext(), true);
  if (!library) internalError("cannot read ", path, ": ", toString(library.takeError()));
  (*library)->setDataLayout(module.getDataLayout());
  (*library)->setTargetTriple(module.getTargetTriple());

  const auto internalize = [](Module &linked, const StringSet<> &names) {
    for (const auto &name : names)
      if (GlobalValue *value = linked.getNamedValue(name.getKey());
          value && !value->isDeclaration() && !value->hasAppendingLinkage())
        value->setLinkage(GlobalValue::InternalLinkage);
  };
  if (linker.linkInModule(std::move(*library), Linker::LinkOnlyNeeded, internalize))
    internalError("cannot link ", path);
}

/// Setting up a linker reads the whole module, so all the libraries share one.
void linkLibraries(Module &module, ArrayRef<std::string> resources) {
  if (resources.empty()) return;
  Linker linker(module);
  for (const std::string &resource : resources) linkNeeded(linker, module, resource);
  for (Function &function : module) dropTargetAttributes(function);
}

} // namespace

void linkLibrary(Module &module, StringRef resource) { linkLibraries(module, resource.str()); }

void linkBuiltIns(Module &module) {
  std::set<std::string> shards;
  for (const Function &function : module)
    if (function.isDeclaration() && function.getName().starts_with("_"))
      shards.insert(shardPath("lib/built-ins", shardOf(function.getName())));
  linkLibraries(module, to_vector(shards));
}

void dropTargetAttributes(Function &function) {
  for (const StringRef name : {"target-cpu", "target-features", "tune-cpu", "probe-stack", "no-builtins"})
    function.removeFnAttr(name);
}

} // namespace unpoint::ir
