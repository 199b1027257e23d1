#include "ir/transport.h"

#include "core/diagnostics.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>

using namespace llvm;

namespace unpoint::ir {

std::string pack(Module &module) {
  // Without this flag the reader drops source positions.
  module.setModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  std::string bitcode;
  raw_string_ostream out(bitcode);
  // The order of uses can decide what a pass makes.
  WriteBitcodeToFile(module, out, /*ShouldPreserveUseListOrder=*/true);
  return bitcode;
}

std::unique_ptr<Module> unpack(StringRef bitcode, LLVMContext &context) {
  auto module = parseBitcodeFile({bitcode, ""}, context);
  if (!module) internalError(toString(module.takeError()));
  (*module)->getModuleFlagsMetadata()->eraseFromParent();
  return std::move(*module);
}

} // namespace unpoint::ir
