// A file of compiled Metal functions, each of which becomes a shader of its own.
#pragma once

#include "unpoint/compiler.h"

#include <memory>

namespace unpoint {

/// Reads the list of functions once, and a function only when it is asked for. Its members may be called from several
/// threads at a time. An option that names an argument or a constant applies to the functions that have it.
class MetalLibrary {
public:
  /// Whether the file is a `.metallib`, or AIR as bitcode or text.
  static bool isOne(const std::string &path);

  MetalLibrary(const std::string &path, const Options &options);
  ~MetalLibrary();

  /// Whether the file could be read, and if not, why. It has no entries.
  const Result &opening() const;
  /// The names of those that `SourceOptions::entries` chooses, or of all, in the file's order.
  std::span<const std::string> functions() const;

  /// `function` is an index into `functions()`.
  Result compile(size_t function) const;
  Result inspect() const;

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace unpoint
