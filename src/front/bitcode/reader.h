// LLVM IR as an input, for any little-endian triple with 64-bit pointers.
#pragma once

#include "front/bitcode/canonical.h"
#include "front/bitcode/sandbox.h"
#include "front/unit.h"

namespace unpoint::front {

/// Reads IR that may be damaged: a sandbox makes it canonical first. One reader serves many modules and threads.
class IrReader {
public:
  IrReader();

  /// A valid module, or null after an error.
  std::unique_ptr<llvm::Module> read(llvm::MemoryBufferRef file, IrForm form, llvm::LLVMContext &context,
                                     Diagnostics &diagnostics) const;

private:
  mutable Sandbox sandbox;
};

Unit readIrText(llvm::MemoryBufferRef file, const Request &request);
Unit readBitcode(llvm::MemoryBufferRef file, const Request &request);

} // namespace unpoint::front
