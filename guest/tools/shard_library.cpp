// shard_library LIBRARY.bc FOLDER: splits a bitcode library as ir/shards.h describes. Each file has all that it needs.
#include "ir/shards.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace llvm;
using namespace unpoint::ir;

int main(int count, char **arguments) {
  const ExitOnError check("shard_library: ");
  if (count != 3) check(createStringError("expected a library and a folder"));
  const auto file = check(errorOrToExpected(MemoryBuffer::getFile(arguments[1])));
  check(errorCodeToError(sys::fs::create_directories(arguments[2])));

  for (unsigned index = 0; index < shardCount; ++index) {
    LLVMContext context;
    std::unique_ptr<Module> library = check(getLazyBitcodeModule(*file, context));
    Module shard("shard", context);
    for (const Function &function : *library)
      if (!function.isDeclaration() && !function.hasLocalLinkage() && shardOf(function.getName()) == index)
        shard.getOrInsertFunction(function.getName(), function.getFunctionType());
    if (Linker::linkModules(shard, std::move(library), Linker::LinkOnlyNeeded)) return 1;
    check(writeToOutput(shardPath(arguments[2], index), [&](raw_ostream &out) {
      WriteBitcodeToFile(shard, out);
      return Error::success();
    }));
  }
}
