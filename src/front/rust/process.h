#pragma once

#include "core/diagnostics.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallString.h>

namespace unpoint::front::rust {

/// A new folder that is removed, with its content, at the end of the scope.
class ScratchFolder {
public:
  /// The folder's name starts with `prefix`, which is relative to the system's temporary folder unless it is absolute.
  ScratchFolder(const llvm::Twine &prefix, Diagnostics &diagnostics);
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder();

  explicit operator bool() const { return !folder.empty(); }
  std::string path() const { return std::string(folder); }
  std::string operator/(std::string_view name) const { return concat(path(), '/', name); }

private:
  llvm::SmallString<128> folder;
};

enum class Tool : uint8_t { Rustc, Cargo };

/// Runs the tool, or the program that $RUSTC or $CARGO names, and returns its standard output if it succeeds. Its
/// messages go to `diagnostics` unchanged. `variables` are NAME=VALUE.
std::optional<std::string> run(Tool tool, llvm::ArrayRef<std::string> arguments, Diagnostics &diagnostics,
                               llvm::ArrayRef<std::string> variables = {});

} // namespace unpoint::front::rust
