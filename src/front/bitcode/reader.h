// LLVM IR as an input, for any little-endian triple with 64-bit pointers.
#pragma once

#include "front/unit.h"

#include <llvm/Support/MemoryBufferRef.h>

namespace unpoint::front {

/// Text without debug information of its own gets line tables that point into the text.
Unit readIrText(llvm::MemoryBufferRef file, const Request &request);
Unit readBitcode(llvm::MemoryBufferRef file, const Request &request);

} // namespace unpoint::front
