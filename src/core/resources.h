#pragma once

#include <string>
#include <string_view>

namespace unpoint {

/// The path of a header or library that ships with the compiler. They are under `share/unpoint`, which is beside
/// the program in a build tree, and beside its folder once installed.
std::string resourcePath(std::string_view relative);

} // namespace unpoint
