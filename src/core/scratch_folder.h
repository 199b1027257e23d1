#pragma once

#include "core/diagnostics.h"

namespace unpoint {

/// A new folder that is removed, with its content, at the end of the scope.
class ScratchFolder {
public:
  /// The folder's name starts with `prefix`, which is relative to the system's temporary folder unless it is absolute.
  ScratchFolder(const std::string &prefix, Diagnostics &diagnostics);
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder();

  /// For a process that is about to end in the middle of its work. From then on, making or removing one blocks.
  static void removeAllForGood();

  explicit operator bool() const { return !folder.empty(); }
  std::string path() const { return folder; }
  std::string operator/(std::string_view name) const { return concat(folder, '/', name); }

private:
  std::string folder;
};

} // namespace unpoint
