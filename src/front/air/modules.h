// From a function's stored bytes to its module.
#pragma once

#include "front/air/container.h"
#include "front/air/request.h"
#include "front/bitcode/reader.h"

namespace unpoint::front::air {

bool startsAsBitcode(llvm::StringRef bytes);
bool isNamedAsText(llvm::MemoryBufferRef file);

enum class Depth : uint8_t {
  Metadata,
  Constants, ///< whole if it has function constants, which are settled by running code
  Whole,
};

/// Reads the modules of one file, which must outlive it.
class ModuleReader {
public:
  explicit ModuleReader(llvm::MemoryBufferRef file) : file(file) {}

  /// A valid module, or null after an error.
  std::unique_ptr<llvm::Module> read(const StoredFunction &function, Depth depth, const Request &request) const;

private:
  llvm::MemoryBufferRef file;
  IrReader reader;
};

} // namespace unpoint::front::air
