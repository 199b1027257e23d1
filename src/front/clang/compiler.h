// C, C++, CUDA and OpenCL C, through Clang in this process. The IR is as for -O2, with no LLVM pass run on it.
#pragma once

#include "front/unit.h"

#include <llvm/Support/MemoryBufferRef.h>

namespace unpoint::front {

/// Reports a usage error for each of `SourceOptions::sourceFlags` that is unknown or incomplete.
void checkSourceFlags(std::span<const std::string> flags, Diagnostics &diagnostics);

Unit compileC(llvm::MemoryBufferRef file, const Request &request);
Unit compileCxx(llvm::MemoryBufferRef file, const Request &request);
/// The device's side of CUDA or HIP.
Unit compileCuda(llvm::MemoryBufferRef file, const Request &request);
Unit compileOpenCl(llvm::MemoryBufferRef file, const Request &request);

} // namespace unpoint::front
