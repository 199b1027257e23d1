// The container of a Metal library, and the look at a module's triple that tells AIR from other bitcode.
#include "front/air/container.h"
#include "fuzzer.h"

#include <llvm/Bitcode/BitcodeReader.h>

using namespace unpoint::front::air;

void check(std::string_view input) {
  const llvm::StringRef file = input;
  if (!isContainer(file)) llvm::expectedToOptional(llvm::getBitcodeTargetTriple({file, ""}));
  auto functions = listFunctions(file);
  if (!functions) {
    assert(!llvm::toString(functions.takeError()).empty());
    return;
  }
  for (const StoredFunction &function : *functions) {
    assert(!function.name.empty());
    assert(file.begin() <= function.module.begin() && function.module.end() <= file.end());
    hasItsHash(function);
  }
}
