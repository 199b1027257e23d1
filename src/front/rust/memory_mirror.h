#pragma once

#include "core/scratch_folder.h"
#include "unpoint/options.h"

namespace unpoint::front::rust {

/// rustc reads only real files. For a crate whose root is in memory, this saves all files in memory under a scratch
/// folder, as if that were `/`. For any other crate it changes nothing.
class MemoryMirror {
public:
  MemoryMirror(const std::string &root, const ScratchFolder &scratch, const SourceOptions &options,
               Diagnostics &diagnostics);

  /// Where rustc finds the crate's root.
  const std::string &root() const { return rootPath; }
  /// These give the files their own names again, in messages and debug information.
  std::vector<std::string> rustcFlags() const;
  bool holds(const std::string &path) const { return !folder.empty() && path.starts_with(folder); }

private:
  std::string folder;
  std::string ownRootPath;
  std::string rootPath;
};

} // namespace unpoint::front::rust
