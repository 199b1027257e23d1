// LLVM IR as an input, for any little-endian triple with 64-bit pointers.
#pragma once

#include "front/unit.h"

#include <llvm/Support/MemoryBufferRef.h>

namespace unpoint::front {

/// Decides from a module's declarations and metadata whether to read the rest. If not, nothing is verified.
using NeedsBodies = llvm::function_ref<bool(const llvm::Module &)>;

// These give a valid module, or null after an error.
std::unique_ptr<llvm::Module> parseIrText(llvm::MemoryBufferRef file, const Request &request);
std::unique_ptr<llvm::Module> parseBitcode(llvm::MemoryBufferRef file, const Request &request,
                                           NeedsBodies needsBodies = nullptr);

/// Text without debug information of its own gets line tables that point into the text.
Unit readIrText(llvm::MemoryBufferRef file, const Request &request);
Unit readBitcode(llvm::MemoryBufferRef file, const Request &request);

} // namespace unpoint::front
