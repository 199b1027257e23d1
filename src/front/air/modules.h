// From a function's stored bytes to its module. LLVM's reader trusts its input, and can crash on damaged bitcode that
// no hash guards. So it first runs where a crash can be survived, if the program has enabled LLVM's crash recovery.
#pragma once

#include "front/air/container.h"
#include "front/unit.h"

#include <llvm/Support/MemoryBufferRef.h>

namespace unpoint::front::air {

bool startsAsBitcode(llvm::StringRef bytes);
bool isNamedAsText(llvm::MemoryBufferRef file);

/// Function constants are settled by running code, so a module that has any is always read whole.
enum class Depth : uint8_t { Metadata, Whole };

/// Reads the module into a context that lasts only for the call of `use`. There is no call after an error.
void examineModule(const StoredFunction &function, llvm::MemoryBufferRef file, Depth depth, const Options &options,
                   Diagnostics &diagnostics, llvm::function_ref<void(llvm::Module &, const Request &)> use);

/// A valid module, or null after an error.
std::unique_ptr<llvm::Module> parseModule(const StoredFunction &function, llvm::MemoryBufferRef file,
                                          const Request &request);

} // namespace unpoint::front::air
