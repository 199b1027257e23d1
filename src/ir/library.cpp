#include "ir/library.h"

#include "core/diagnostics.h"
#include "core/resources.h"
#include "ir/shards.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace llvm;

namespace unpoint::ir {

void linkLibrary(Module &module, StringRef resource) {
  const std::string path = resourcePath(resource);
  auto file = MemoryBuffer::getFile(path, false, false);
  if (!file) internalError("cannot read ", path, ": ", file.getError().message());
  auto library = getOwningLazyBitcodeModule(std::move(*file), module.getContext(), true);
  if (!library) internalError("cannot read ", path, ": ", toString(library.takeError()));
  (*library)->setDataLayout(module.getDataLayout());
  (*library)->setTargetTriple(module.getTargetTriple());

  const auto internalize = [](Module &linked, const StringSet<> &names) {
    for (const auto &name : names)
      if (GlobalValue *value = linked.getNamedValue(name.getKey()); value && !value->isDeclaration())
        value->setLinkage(GlobalValue::InternalLinkage);
  };
  if (Linker::linkModules(module, std::move(*library), Linker::LinkOnlyNeeded, internalize))
    internalError("cannot link ", path);
  for (Function &function : module) dropTargetAttributes(function);
}

void linkShardedLibrary(Module &module, StringRef resource) {
  std::set<unsigned> shards;
  for (const Function &function : module)
    if (function.isDeclaration() && function.getName().starts_with("_Z")) shards.insert(shardOf(function.getName()));
  for (const unsigned shard : shards) linkLibrary(module, shardPath(resource, shard));
}

void dropTargetAttributes(Function &function) {
  for (const StringRef name : {"target-cpu", "target-features", "tune-cpu", "probe-stack", "no-builtins"})
    function.removeFnAttr(name);
}

} // namespace unpoint::ir
