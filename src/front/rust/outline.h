#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace unpoint::front::rust {

/// Where the loops and macros of one Rust file are.
struct Outline {
  using Place = std::pair<unsigned, unsigned>; ///< a line, and a column in bytes

  struct Span {
    Place first, last;
    std::string name; ///< of a macro

    bool contains(Place place) const { return first <= place && place <= last; }
  };

  /// In each list, a span comes before those around it.
  std::vector<Span> loops, definitions, invocations;
  bool isEmpty = true; ///< the file has no tokens
};

/// Needs text that rustc has accepted.
Outline outlineOf(llvm::StringRef text);

} // namespace unpoint::front::rust
