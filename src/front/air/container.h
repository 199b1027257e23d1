// The layout of a `.metallib` file: a list of functions, each of which is a module of bitcode.
#pragma once

#include "unpoint/interface.h"

#include <llvm/Support/Error.h>

namespace unpoint::front::air {

struct StoredFunction {
  std::string name;
  Stage stage = Stage::Compute;
  llvm::StringRef module; ///< functions may share one
  llvm::StringRef hash;   ///< the SHA-256 that `module` should have; empty if the file gives none
};

/// Whether the file starts as a library does, or as a fat file, which holds one for each kind of processor.
bool isContainer(llvm::StringRef file);

/// Checks every offset and size, and reads no module. The results point into `file`.
llvm::Expected<std::vector<StoredFunction>> listFunctions(llvm::StringRef file);

bool hasItsHash(const StoredFunction &function);

} // namespace unpoint::front::air
