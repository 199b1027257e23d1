#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace unpoint {

inline void appendTo(std::string &text, std::string_view piece) { text += piece; }
inline void appendTo(std::string &text, char piece) { text += piece; }
template <std::integral Number> void appendTo(std::string &text, Number piece) { text += std::to_string(piece); }

/// Joins strings, characters and integers.
template <class... Pieces> std::string concat(const Pieces &...pieces) {
  std::string text;
  (appendTo(text, pieces), ...);
  return text;
}

} // namespace unpoint
