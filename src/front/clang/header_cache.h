// The system headers that a C++ file starts with, parsed once and kept in the disk cache.
#pragma once

#include "front/clang/instance.h"

namespace clang {
class PreprocessorOptions;
} // namespace clang

namespace unpoint::front {

struct PrecompiledHeaders {
  /// Of the files that exist only in `fileSystem`.
  static constexpr llvm::StringLiteral folder = "/<precompiled>/";
  static void include(clang::PreprocessorOptions &options);

  llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> fileSystem;
  FilesSought files;
  std::string rest; ///< the source, with spaces in place of those `#include`s
};

/// None if the cache is off, or if the source does not start with any that can be kept.
std::optional<PrecompiledHeaders> precompileLeadingHeaders(llvm::StringRef source, const Request &request);

} // namespace unpoint::front
