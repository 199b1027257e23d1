// Reads the files that users name, which may turn out to be huge, endless or in another encoding.
#pragma once

#include "core/diagnostics.h"
#include "core/limits.h"
#include "unpoint/options.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>

namespace unpoint::front {

/// A file, a device or a pipe, with a null after its end. An error gives the reason, without the path.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(const std::string &path, const Limit &limit);

/// An input of the compiler, from `SourceOptions::memoryFiles` or else the file system, or null after an error.
std::unique_ptr<llvm::MemoryBuffer> readInput(const std::string &path, const SourceOptions &options,
                                              Diagnostics &diagnostics);

/// Returns false after an error, if the file cannot be source text.
bool checkText(llvm::MemoryBufferRef file, Diagnostics &diagnostics);

} // namespace unpoint::front
