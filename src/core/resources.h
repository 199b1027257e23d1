#pragma once

#include <string>
#include <string_view>

namespace unpoint {

/// The path of a header or library that ships with the compiler, under `share/unpoint` beside the program.
std::string resourcePath(std::string_view relative);

} // namespace unpoint
